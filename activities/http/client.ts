/** One account's HTTP: its pool, its rate cap, and the errors that mean the same at any vendor. */
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent } from 'undici';
import { formatSpan } from '../../model/duration.ts';
import { VendorError } from '../errors.ts';
import { vendorRequests } from '../metrics.ts';
import type { Visit } from '../visit.ts';
import { exchange, ExchangeError, OversizeError } from './exchange.ts';
import type { HttpReply, HttpRequest } from './exchange.ts';
import { trustOf, type Trust } from './tls.ts';

const CONNECTIONS = 16;
/** A read sits this out, since failing would have every read of its activity made again. */
const SHORT_THROTTLE_MS = 2000;
/** Megaport lists a whole account in one reply, at a few kB a service. */
const MAX_REPLY_MB = 128;

/** What HTTP needs of an account's settings. */
interface HttpSettings extends Trust {
  requestsPerSecond: number;
  timing: { requestTimeout: number };
}

export interface VendorRequest extends HttpRequest {
  /** Whether it can change anything. A login or a price quote is a POST that cannot. */
  isWrite: boolean;
}

export class HttpClient {
  private pool?: EnvHttpProxyAgent;
  private nextSlot = 0;
  private throttledUntil = 0;

  constructor(
    private readonly name: string,
    /** What messages call the other side, such as `Megaport (account "prod")`. */
    private readonly vendor: string,
    private readonly account: HttpSettings,
    private readonly maxReplyMb = MAX_REPLY_MB,
  ) {}

  /** Resolves with any reply but a 429. */
  async send(request: VendorRequest, visit: Visit): Promise<HttpReply> {
    const pool = this.connect();
    await this.awaitSlot(request, visit);
    const limits = {
      timeoutMs: this.account.timing.requestTimeout,
      sendBy: request.isWrite ? visit.sendBy : Infinity,
      maxReplyMb: this.maxReplyMb,
    };
    const access = request.isWrite ? 'write' : 'read';
    const answered = vendorRequests.startTimer({ account: this.name, access });
    const reply = await exchange(pool, request, limits).catch((error: unknown) => {
      answered({ status: 'none' });
      throw error instanceof ExchangeError ? this.failure(error, request) : error;
    });
    answered({ status: reply.status });
    if (reply.status !== 429) return reply;
    this.throttledUntil = Math.max(this.throttledUntil, retryTime(reply.headers['retry-after']));
    throw this.throttled();
  }

  async close(): Promise<void> {
    await this.pool?.destroy();
  }

  /** On first use, so that a missing CA file stops this account and not the whole worker. */
  private connect(): EnvHttpProxyAgent {
    if (this.pool) return this.pool;
    const tls = trustOf(this.vendor, this.account);
    // Vendors speak HTTPS, so HTTPS_PROXY is the one that counts. Plain HTTP is a local simulator.
    this.pool = new EnvHttpProxyAgent({
      httpProxy: '',
      connections: CONNECTIONS,
      connect: tls,
      // A tunnel through the proxy takes its TLS settings from here instead.
      requestTls: tls,
    });
    return this.pool;
  }

  private failure(error: ExchangeError, { isWrite, url }: VendorRequest): VendorError {
    const { vendor } = this;
    if (error instanceof OversizeError) {
      // Reading it again would only fetch as much again.
      const message = `${vendor} sent ${error.message}, which is more than netsaga reads.`;
      return new VendorError(isWrite ? 'unknown' : 'denied', message);
    }
    return error.hadLeft
      ? new VendorError(
          isWrite ? 'unknown' : 'passing',
          `${vendor} did not answer: ${error.message}.`,
        )
      : new VendorError(
          'passing',
          `${vendor} could not be reached at ${url.host} (${error.message}): check the account's URLs, HTTPS_PROXY and the worker's network.`,
        );
  }

  private async awaitSlot(request: VendorRequest, visit: Visit): Promise<void> {
    const now = performance.now();
    const slot = Math.max(now, this.nextSlot);
    this.nextSlot = slot + 1000 / this.account.requestsPerSecond;
    if (slot > now) await sleep(slot - now);
    if (visit.signal.aborted)
      throw new VendorError('passing', 'The attempt was called off before its request left.');
    // One request's 429 is a message to the whole account.
    const wait = this.throttledUntil - Date.now();
    if (wait <= 0) return;
    if (request.isWrite || wait > SHORT_THROTTLE_MS) throw this.throttled();
    await sleep(wait);
    await this.awaitSlot(request, visit);
  }

  private throttled(): VendorError {
    const retryAfterMs = Math.max(0, this.throttledUntil - Date.now());
    const wait = retryAfterMs > 0 ? ` for ${formatSpan(retryAfterMs)}` : '';
    const message = `${this.vendor} is throttling requests${wait}.`;
    return new VendorError('passing', message, { status: 429, retryAfterMs });
  }
}

/** `Retry-After` is a number of seconds or a date. */
function retryTime(header = ''): number {
  return /^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header) || 0;
}
