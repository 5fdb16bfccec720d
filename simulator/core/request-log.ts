import type { Fault } from './faults.ts';
import type { Route, VendorRequest } from './vendor.ts';

export interface LoggedRequest {
  vendor: string;
  method: string;
  path: string;
  query: Record<string, string>;
  body: unknown;
  /** Null until answered, and for good when no reply was sent. */
  status: number | null;
  /** When it arrived, in epoch milliseconds. */
  time: number;
  isWrite: boolean;
  fault?: Fault;
}

export type RequestListener = (request: LoggedRequest) => unknown;

const SECRET_KEY = /password|secret|auth(entication)?Key|sharedKey/i;

function withoutSecrets(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutSecrets);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [
      key,
      SECRET_KEY.test(key) ? '[redacted]' : withoutSecrets(inner),
    ]),
  );
}

export class RequestLog {
  readonly entries: LoggedRequest[] = [];
  readonly #listeners = new Set<RequestListener>();

  /** `route` is undefined for a path that no vendor serves; what was sent there is not kept. */
  add(vendor: string, request: VendorRequest, route: Route | undefined): LoggedRequest {
    const mayHoldCredentials = route === undefined || route.kind === 'login';
    const entry: LoggedRequest = {
      vendor,
      method: request.method,
      path: request.path,
      query: mayHoldCredentials ? {} : Object.fromEntries(request.query),
      body: mayHoldCredentials ? undefined : withoutSecrets(request.body),
      status: null,
      time: Date.now(),
      isWrite: route?.kind === 'write',
    };
    this.entries.push(entry);
    return entry;
  }

  subscribe(listener: RequestListener): () => void {
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
    };
  }

  async announce(entry: LoggedRequest): Promise<void> {
    for (const listener of [...this.#listeners]) await listener(entry);
  }
}
