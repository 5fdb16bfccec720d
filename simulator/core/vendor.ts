import type { IncomingHttpHeaders } from 'node:http';
import type { Pace, Timing } from './timing.ts';

export interface VendorRequest {
  method: string;
  path: string;
  params: Record<string, string>;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Parsed JSON, or the raw text when the body is not JSON. */
  body: unknown;
  /** The path with its query, and the body, exactly as they were sent: what a signature covers. */
  raw: { url: string; body: string };
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is a string. */
  body?: unknown;
}

/** A reply and its effect, kept apart so that a fault can deliver either without the other. */
export interface Outcome {
  reply: Reply;
  commit?: () => void;
}

/** Thrown by a vendor to answer with an error and change nothing. */
export class Refusal extends Error {
  readonly reply: Reply;

  constructor(message: string, reply: Reply) {
    super(message);
    this.reply = reply;
  }
}

export interface Route {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** A Fastify pattern, such as `/v2/product/:uid`. */
  path: string;
  /** A `login` needs no session, and its body and query are never logged. */
  kind: 'login' | 'read' | 'write';
  /** A write's dry run counts as a read. */
  isDryRun?: (request: VendorRequest) => boolean;
  /** Reserves what a write occupies while in flight, and returns the way to free it. */
  occupy?: (request: VendorRequest) => () => void;
  /** Decides the outcome. Only its `commit` may change the network. */
  handle: (request: VendorRequest) => Outcome;
}

export type ErrorFault = 'refused' | 'error-before' | 'throttled' | 'transient';

export interface Vendor<Controls = unknown> {
  routes: Route[];
  controls: Controls;
  /** Throws a `Refusal` unless the request's session may use the route. */
  authorize: (request: VendorRequest, route: Route) => void;
  expireSession: (request: VendorRequest) => void;
  /** An injected error, in the vendor's own words. */
  errorReply: (fault: ErrorFault) => Reply;
  /** This vendor's entry under `accounts` in netsaga's config. */
  account: (url: string, timing: Timing, pace: Pace) => Record<string, unknown>;
  /** Further entries, by name. */
  moreAccounts?: (url: string, timing: Timing) => Record<string, Record<string, unknown>>;
}

export interface VendorContext {
  statusLagMs: number;
  /** Runs an effect one settle from now. */
  afterSettle: (effect: () => void) => void;
}
