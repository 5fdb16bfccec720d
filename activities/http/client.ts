/** One account's HTTP: its pool, its rate cap, and the errors that mean the same at any vendor. */
import { setTimeout as sleep } from 'node:timers/promises';
import { EnvHttpProxyAgent, type buildConnector } from 'undici';
import { formatDuration } from '../../model/duration.ts';
import { VendorError } from '../errors.ts';
import { vendorRequests } from '../metrics.ts';
import type { Visit } from '../visit.ts';
import { exchange, ExchangeError, type HttpReply, type HttpRequest } from './exchange.ts';

const CONNECTIONS = 16;

export interface HttpSettings {
  account: string;
  /** What messages call the other side, such as `Megaport (account "prod")`. */
  vendor: string;
  requestsPerSecond: number;
  timeoutMs: number;
  tls?: buildConnector.BuildOptions;
}

export interface VendorRequest extends HttpRequest {
  /** Whether it can change anything. A login or a price quote is a POST that cannot. */
  isWrite: boolean;
}

export class HttpClient {
  private readonly pool: EnvHttpProxyAgent;
  private nextSlot = 0;
  private throttledUntil = 0;

  constructor(private readonly settings: HttpSettings) {
    // Vendors speak HTTPS, so HTTPS_PROXY is the one that counts. Plain HTTP is a local simulator.
    this.pool = new EnvHttpProxyAgent({
      httpProxy: '',
      connections: CONNECTIONS,
      connect: settings.tls,
      // A tunnel through the proxy takes its TLS settings from here instead.
      requestTls: settings.tls,
    });
  }

  /** Resolves with any reply but a 429. */
  async send(request: VendorRequest, visit: Visit): Promise<HttpReply> {
    await this.awaitSlot(visit);
    const { account, vendor, timeoutMs } = this.settings;
    const sendBy = request.isWrite ? visit.sendBy : Infinity;
    const access = request.isWrite ? 'write' : 'read';
    const answered = vendorRequests.startTimer({ account, access });
    const reply = await exchange(this.pool, request, { timeoutMs, sendBy }).catch(
      (error: unknown) => {
        answered({ status: 'none' });
        if (!(error instanceof ExchangeError)) throw error;
        throw error.hadLeft
          ? new VendorError(
              request.isWrite ? 'unknown' : 'passing',
              `${vendor} did not answer: ${error.message}.`,
            )
          : new VendorError(
              'passing',
              `${vendor} could not be reached at ${request.url.host} (${error.message}): check the account's URLs, HTTPS_PROXY and the worker's network.`,
            );
      },
    );
    answered({ status: reply.status });
    if (reply.status !== 429) return reply;
    this.throttledUntil = Math.max(this.throttledUntil, retryTime(reply.headers['retry-after']));
    throw this.throttled();
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async awaitSlot({ signal }: Visit): Promise<void> {
    const now = performance.now();
    const slot = Math.max(now, this.nextSlot);
    this.nextSlot = slot + 1000 / this.settings.requestsPerSecond;
    if (slot > now) await sleep(slot - now);
    if (signal.aborted)
      throw new VendorError('passing', 'The attempt was called off before its request left.');
    // One request's 429 is a message to the whole account.
    if (Date.now() < this.throttledUntil) throw this.throttled();
  }

  private throttled(): VendorError {
    const retryAfterMs = Math.max(0, this.throttledUntil - Date.now());
    const wait =
      retryAfterMs > 0 ? ` for ${formatDuration(Math.ceil(retryAfterMs / 1000) * 1000)}` : '';
    const message = `${this.settings.vendor} is throttling requests${wait}.`;
    return new VendorError('passing', message, { status: 429, retryAfterMs });
  }
}

/** `Retry-After` is a number of seconds or a date. */
function retryTime(header = ''): number {
  return /^\d+$/.test(header) ? Date.now() + Number(header) * 1000 : Date.parse(header) || 0;
}
