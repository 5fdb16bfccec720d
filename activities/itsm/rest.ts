/** JSON over HTTP, as both ITSMs speak it. */
import type { z } from 'zod';
import type { ItsmSettings } from '../../model/itsm/config.ts';
import { VendorError } from '../errors.ts';
import { HttpClient } from '../http/client.ts';
import type { HttpReply, HttpRequest } from '../http/exchange.ts';
import { classOf, isSuccess, jsonOf, parseReply, quote } from '../http/replies.ts';
import type { Visit } from '../visit.ts';

/** Every ticket retries for itself, and together they would soon have the account locked. */
const LOCKOUT_MS = 900_000;

export interface RestRequest {
  method?: HttpRequest['method'];
  path: string;
  query?: Record<string, string>;
  body?: object;
}

type Headers = HttpRequest['headers'];

export interface Dialect {
  name: string;
  secrets: (string | undefined)[];
  /** Calls `send` with the headers that prove who we are. */
  signed(send: (headers: Headers) => Promise<HttpReply>, visit: Visit): Promise<HttpReply>;
  /** What an error's body says. */
  wordsIn(body: unknown): string | undefined;
}

export class Rest {
  readonly http: HttpClient;
  private lockout?: { until: number; error: VendorError };

  constructor(
    private readonly settings: ItsmSettings,
    private readonly dialect: Dialect,
  ) {
    const { requestsPerSecond, timing } = settings;
    const vendor = dialect.name;
    this.http = new HttpClient({
      account: vendor.toLowerCase(),
      vendor,
      requestsPerSecond,
      timeoutMs: timing.requestTimeout,
    });
  }

  url(path: string, query?: Record<string, string>): URL {
    const url = new URL(this.settings.url.replace(/\/+$/, '') + path);
    url.search = new URLSearchParams(query).toString();
    return url;
  }

  async json<T>(schema: z.ZodType<T>, request: RestRequest, visit: Visit): Promise<T> {
    const reply = await this.send(request, visit);
    try {
      return parseReply(schema, reply, this.dialect.name);
    } catch (error) {
      throw request.body && error instanceof VendorError
        ? new VendorError('unknown', error.message)
        : error;
    }
  }

  /** Resolves with a 2xx reply. */
  async send({ method = 'GET', path, query, body }: RestRequest, visit: Visit): Promise<HttpReply> {
    if (this.lockout && Date.now() < this.lockout.until) throw this.lockout.error;
    const isWrite = method !== 'GET';
    const request = { method, url: this.url(path, query), body: JSON.stringify(body), isWrite };
    const headers = {
      accept: 'application/json',
      ...(body && { 'content-type': 'application/json' }),
    };
    const reply = await this.dialect.signed(
      (proof) => this.http.send({ ...request, headers: { ...headers, ...proof } }, visit),
      visit,
    );
    if (isSuccess(reply)) return reply;
    throw this.failure(reply, isWrite);
  }

  failure(reply: HttpReply, isWrite: boolean): VendorError {
    const { status } = reply;
    const words = quote(this.dialect.wordsIn(jsonOf(reply)) ?? reply.text, this.dialect.secrets);
    const errorClass = status === 409 ? 'passing' : classOf(reply, isWrite);
    const advice =
      errorClass === 'denied' ? ': check the credentials under `itsm`, and their roles' : '';
    const message = `${this.dialect.name} answered ${status} "${words}"${advice}.`;
    const error = new VendorError(errorClass, message, { status });
    if (status === 401) this.lockout = { until: Date.now() + LOCKOUT_MS, error };
    return error;
  }
}

export function basicAuth(user = '', password = ''): string {
  return Buffer.from(`${user}:${password}`).toString('base64');
}
