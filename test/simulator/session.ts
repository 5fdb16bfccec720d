import { afterEach } from '@jest/globals';
import { z } from 'zod';
import { startSimulator, type Simulator, type SimulatorOptions } from '../../simulator/index.ts';

export interface Answer {
  status: number;
  headers: Headers;
  /** An error's message and detail, joined. */
  text: string;
  data: unknown;
}

const envelopeSchema = z.object({ message: z.string(), data: z.unknown().optional() });
const orderedSchema = z.array(
  z.union([
    z.object({ technicalServiceUid: z.string() }).transform((one) => one.technicalServiceUid),
    z
      .object({ vxcJTechnicalServiceUid: z.string() })
      .transform((one) => one.vxcJTechnicalServiceUid),
  ]),
);

export const portOrder = {
  productName: 'new-port',
  productType: 'MEGAPORT',
  term: 1,
  portSpeed: 10_000,
  locationId: 901,
};

const running: Simulator[] = [];
afterEach(async () => {
  await Promise.all(running.splice(0).map((simulator) => simulator.close()));
});

export function requestToken(simulator: Simulator, credentials: string): Promise<Response> {
  return fetch(`${simulator.url}/oauth2/token`, {
    method: 'POST',
    headers: { authorization: `Basic ${btoa(credentials)}` },
    body: new URLSearchParams({ grant_type: 'client_credentials' }),
  });
}

/** A bare Megaport client, logged in to a simulator of its own. */
export class Session {
  readonly simulator: Simulator;
  readonly megaport: Simulator['megaport'];
  #token = '';

  private constructor(simulator: Simulator) {
    this.simulator = simulator;
    this.megaport = simulator.megaport;
  }

  static async start(options: SimulatorOptions = {}): Promise<Session> {
    const simulator = await startSimulator({ settleMs: 20, ...options });
    running.push(simulator);
    const session = new Session(simulator);
    await session.logIn('demo');
    return session;
  }

  async logIn(key: string): Promise<void> {
    const reply = await requestToken(this.simulator, `${key}:demo`);
    this.#token = z.object({ access_token: z.string() }).parse(await reply.json()).access_token;
  }

  async call(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Answer> {
    const reply = await fetch(this.simulator.url + path, {
      method,
      signal,
      headers: { authorization: `Bearer ${this.#token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const { message, data } = envelopeSchema.parse(await reply.json());
    const text = typeof data === 'string' ? `${message}: ${data}` : message;
    return { status: reply.status, headers: reply.headers, text, data };
  }

  async get(path: string): Promise<unknown> {
    return (await this.call('GET', path)).data;
  }

  uid(port: string): string {
    return this.megaport.port(port).uid;
  }

  order(item: object): Promise<Answer> {
    return this.call('POST', '/v4/networkdesign/buy', { networkDesign: [item] });
  }

  async buy(item: object = portOrder): Promise<string[]> {
    return orderedSchema.parse((await this.order(item)).data);
  }

  update(service: string, body: object): Promise<Answer> {
    const { uid, kind } = this.megaport.service(service);
    return this.call('PUT', `/${kind === 'ix' ? 'v2' : 'v3'}/product/${kind}/${uid}`, body);
  }

  move(service: string, port: string, more: object = {}): Promise<Answer> {
    return this.update(service, { aEndProductUid: this.uid(port), ...more });
  }

  cancel(port: string, query = '?safeDelete=true'): Promise<Answer> {
    return this.call('POST', `/v3/product/${this.uid(port)}/action/CANCEL_NOW${query}`);
  }

  /** The name of the port that a service's A-End is truly on. */
  homeOf(service: string): string {
    return this.megaport.port(this.megaport.service(service).ends[0]?.portUid ?? '').name;
  }

  harms(): string[] {
    return this.megaport.harms.map(({ kind }) => kind);
  }
}

/** A settle that outlasts any test, for looking at what has not landed yet. */
export const NEVER_SETTLES = { settleMs: 600_000 };
