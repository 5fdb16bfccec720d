import { z } from 'zod';
import { changeSchema, changeSummarySchema } from '../../model/change.ts';
import type { Change } from '../../model/change.ts';
import { inventorySchema } from '../../model/inventory.ts';
import type { Inventory } from '../../model/inventory.ts';
import { planSchema } from '../../model/plan.ts';
import type { Plan } from '../../model/plan.ts';
import { changeIdSchema } from '../../model/request.ts';
import { isFinal } from '../../model/states.ts';
import type { Resolution, State } from '../../model/states.ts';
import { NetsagaError } from './error.ts';
import type { ChangeInput } from './input.ts';
import { poll } from './poll.ts';
import type { WatchOptions } from './poll.ts';
import { Transport } from './transport.ts';

const pageSchema = z.object({
  changes: z.array(changeSummarySchema),
  nextPageToken: z.string().optional(),
});
export type ChangePage = z.infer<typeof pageSchema>;

export interface NetsagaOptions {
  url: string;
  token: string;
  /** For one request. 45 seconds by default, since the server holds a submission for up to 20. */
  timeoutMs?: number;
  /** For planning and inventory, which read whole accounts. 15 minutes by default. */
  planningTimeoutMs?: number;
}

export interface Decision {
  /** Why, for the change's timeline. */
  reason?: string;
}

export interface ListOptions {
  state?: State;
  limit?: number;
  pageToken?: string;
}

/** A client of the HTTP API. Every method fails with a `NetsagaError`. */
export class Netsaga {
  readonly #transport: Transport;
  readonly #timeoutMs: number;
  readonly #planningTimeoutMs: number;

  constructor({ url, token, timeoutMs = 45_000, planningTimeoutMs = 900_000 }: NetsagaOptions) {
    this.#transport = new Transport(url, token);
    this.#timeoutMs = timeoutMs;
    this.#planningTimeoutMs = planningTimeoutMs;
  }

  /** What a change would do now. Nothing is written or recorded. */
  async plan(request: ChangeInput): Promise<Plan> {
    const timeoutMs = this.#planningTimeoutMs;
    return this.#transport.call(planSchema, { path: ['plans'], body: { request }, timeoutMs });
  }

  async inventory({ account }: { account?: string } = {}): Promise<Inventory> {
    return this.#transport.call(inventorySchema, {
      path: ['inventory'],
      query: { account },
      timeoutMs: this.#planningTimeoutMs,
    });
  }

  /** Starts a change and returns once it is planned. With an id, it is safe to call again. */
  async submit(request: ChangeInput, { id }: { id?: string } = {}): Promise<Change> {
    const change = await this.#transport.call(changeSchema, {
      path: ['changes'],
      body: { id: id === undefined ? undefined : checked(id), request },
      timeoutMs: this.#timeoutMs,
    });
    return this.#planned(change);
  }

  /** Replaces the request of a change that has written nothing, and returns once it is planned. */
  async amend(id: string, request: ChangeInput, { reason }: Decision = {}): Promise<Change> {
    return this.#planned(await this.#tell(id, 'amend', { request, reason }));
  }

  /** Approves the plan with this digest, and is refused if the plan has changed since. */
  async approve(id: string, { digest, reason }: Decision & { digest: string }): Promise<Change> {
    return this.#tell(id, 'approve', { digest, reason });
  }

  async reject(id: string, { reason }: Decision = {}): Promise<Change> {
    return this.#tell(id, 'reject', { reason });
  }

  /** Lets the change pass its point of no return. */
  async confirm(id: string, { reason }: Decision = {}): Promise<Change> {
    return this.#tell(id, 'confirm', { reason });
  }

  /** Stops the change, which rolls back whatever it has written. */
  async cancel(id: string, { reason }: Decision = {}): Promise<Change> {
    return this.#tell(id, 'cancel', { reason });
  }

  /** Takes one of the ways out of `needs-attention`. */
  async resolve(id: string, resolution: Resolution, { reason }: Decision = {}): Promise<Change> {
    return this.#tell(id, 'resolve', { resolution, reason });
  }

  async get(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<Change> {
    const path = ['changes', checked(id)];
    return this.#transport.call(changeSchema, { path, timeoutMs: this.#timeoutMs, signal });
  }

  async list({ state, limit, pageToken }: ListOptions = {}): Promise<ChangePage> {
    return this.#transport.call(pageSchema, {
      path: ['changes'],
      query: { state, limit, pageToken },
      timeoutMs: this.#timeoutMs,
    });
  }

  /** Yields the change now and whenever it differs, until it ends or needs attention. */
  async *watch(id: string, options: WatchOptions = {}): AsyncGenerator<Change, void> {
    const read = (): Promise<Change> => this.get(id, options);
    for await (const change of poll(await read(), read, options)) {
      yield change;
      if (isFinal(change.state) || change.state === 'needs-attention') return;
    }
  }

  async #tell(id: string, command: string, body: object): Promise<Change> {
    const path = ['changes', checked(id), command];
    return this.#transport.call(changeSchema, { path, body, timeoutMs: this.#timeoutMs });
  }

  async #planned(first: Change): Promise<Change> {
    const signal = AbortSignal.timeout(this.#planningTimeoutMs);
    const changes = poll(first, () => this.get(first.id, { signal }), { signal });
    try {
      for (;;) {
        const { value: change } = await changes.next();
        if (change.state !== 'planning') return change;
      }
    } catch (cause) {
      if (!signal.aborted) throw cause;
      throw new NetsagaError('timeout', `Change ${first.id} is still being planned.`, { cause });
    }
  }
}

/** Escaping alone would let `..` through. */
function checked(id: string): string {
  const problem = changeIdSchema.safeParse(id).error?.issues[0];
  if (problem) throw new NetsagaError('invalid', `${problem.message}.`);
  return id;
}
