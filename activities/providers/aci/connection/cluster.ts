/** One account's controllers. netsaga stays with one of them until it fails. */
import { X509Certificate } from 'node:crypto';
import type { AciAccount } from '../../../../model/providers/aci.ts';
import { VendorError } from '../../../errors.ts';
import { HttpClient } from '../../../http/client.ts';
import type { HttpReply } from '../../../http/exchange.ts';
import type { Visit } from '../../../visit.ts';
import { fromFile, senderFor, type ApicRequest, type Sender } from './credentials.ts';

export class Cluster {
  readonly vendor: string;
  /** Each has its own login, since a token may be no good on another controller. */
  private controllers: Sender[];
  private http?: HttpClient;

  constructor(
    private readonly name: string,
    readonly account: AciAccount,
  ) {
    this.vendor = `APIC (account "${name}")`;
    this.controllers = account.controllers.map((origin) =>
      senderFor(this.vendor, account, ({ path, ...request }, visit, cookie) => {
        const headers = { 'content-type': 'application/json', ...(cookie && { cookie }) };
        return this.connection().send({ ...request, url: new URL(path, origin), headers }, visit);
      }),
    );
  }

  /** A read tries each controller in turn. A write is sent once, since only the engine resends. */
  async send(request: ApicRequest, visit: Visit): Promise<HttpReply> {
    const failures: VendorError[] = [];
    for (const controller of this.controllers.slice(0, request.isWrite ? 1 : undefined)) {
      try {
        return await controller(request, visit);
      } catch (error) {
        if (!isOutage(error) || visit.signal.aborted) throw error;
        this.controllers = [...this.controllers.filter((each) => each !== controller), controller];
        if (request.isWrite) throw error;
        failures.push(error);
      }
    }
    throw summaryOf(failures);
  }

  async close(): Promise<void> {
    await this.http?.close();
  }

  /** Made on first use, so that a missing CA file stops this account and not the whole worker. */
  private connection(): HttpClient {
    const { vendor, account } = this;
    const { requestsPerSecond, timing, caFile, insecureSkipTlsVerify } = account;
    this.http ??= new HttpClient({
      account: this.name,
      vendor,
      requestsPerSecond,
      timeoutMs: timing.requestTimeout,
      tls: {
        ...(caFile && { ca: fromFile(vendor, 'caFile', caFile, certificatesIn) }),
        rejectUnauthorized: !insecureSkipTlsVerify,
      },
    });
    return this.http;
  }
}

/** TLS would pass over a file that holds no certificate, and then blame the controller. */
function certificatesIn(pem: string): string {
  new X509Certificate(pem);
  return pem;
}

/** Whether another controller might do better. Bad credentials would only be locked out sooner. */
function isOutage(error: unknown): error is VendorError {
  if (!(error instanceof VendorError) || error.errorClass === 'denied') return false;
  const { status } = error.details;
  return status === undefined || status >= 500 || status === 404 || status === 405;
}

function summaryOf(failures: VendorError[]): VendorError {
  const said = [...new Set(failures.map(({ message }) => message))].join(' ');
  const isUntrusted = failures.every(
    ({ message, details }) => details.status === undefined && /certificate/i.test(message),
  );
  const advice = "Set the account's caFile, or insecureSkipTlsVerify to go without the check.";
  return isUntrusted
    ? new VendorError('denied', `${said} ${advice}`)
    : new VendorError('passing', said);
}
