/** What an API of the user's own asks of a caller: credentials, and trust in its certificate. */
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Credentials } from '../../../model/providers/own-accounts.ts';
import { VendorError } from '../../errors.ts';
import { withBareForms } from '../../http/replies.ts';

export function headersFor({ headers = {}, username, password }: Credentials = {}): Record<
  string,
  string
> {
  const basic = Buffer.from(`${username ?? ''}:${password ?? ''}`).toString('base64');
  return {
    accept: 'application/json',
    ...(username !== undefined && { authorization: `Basic ${basic}` }),
    ...Object.fromEntries(
      Object.entries(headers).map(([key, value]) => [key.toLowerCase(), value]),
    ),
  };
}

export function secretsOf(credentials: Credentials): string[] {
  const sent = Object.entries(headersFor(credentials))
    .filter(([name]) => name !== 'accept' && name !== 'content-type')
    .flatMap(([, value]) => withBareForms(value));
  return [...sent, credentials.password ?? ''];
}

/** TLS would pass over a file that holds no certificate, and then blame the server. */
export function trustOf(who: string, caFile: string | undefined): { ca?: string } {
  if (caFile === undefined) return {};
  try {
    const ca = readFileSync(caFile, 'utf8');
    new X509Certificate(ca);
    return { ca };
  } catch (error) {
    const { code = 'unreadable' } = error as NodeJS.ErrnoException;
    const advice = 'it must name a PEM file on the worker';
    throw new VendorError('denied', `${who} cannot use its caFile (${code}): ${advice}.`);
  }
}
