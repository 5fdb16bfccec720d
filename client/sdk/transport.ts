// Node's own client, since loading any other would take a third of a command's time.
import http from 'node:http';
import https from 'node:https';
import { text as textOf } from 'node:stream/consumers';
import { z } from 'zod';
import { formatDuration } from '../../model/duration.ts';
import { parseJson } from '../../model/json.ts';
import { httpUrl } from '../../model/scalars.ts';
import { NetsagaError } from './error.ts';
import { failureSchema } from './failure.ts';

const tokenSchema = z.string().regex(/^[ -~]+$/);

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing is listening',
  ENOTFOUND: 'no such host',
  EAI_AGAIN: 'the name did not resolve',
  ECONNRESET: 'the connection was lost',
  EPIPE: 'the connection was lost',
  ETIMEDOUT: 'the connection timed out',
};

/** What a proxy answers while the server behind it is down. */
const GATEWAY_STATUSES = [502, 503, 504];

interface Call {
  /** Below `/v1`. */
  path: string[];
  query?: Record<string, string | number | undefined>;
  /** Makes the call a POST. */
  body?: object;
  timeoutMs: number;
  signal?: AbortSignal;
}

export class Transport {
  readonly #base: string;
  readonly #token: string;

  constructor(url: string, token: string) {
    if (!httpUrl.safeParse(url).success) {
      throw new NetsagaError('invalid', "The server's URL must start with http:// or https://.");
    }
    if (!tokenSchema.safeParse(token).success) {
      throw new NetsagaError('invalid', 'The token must be one line of ASCII text.');
    }
    const { origin, pathname } = new URL(url);
    this.#base = origin + pathname.replace(/\/$/, '');
    this.#token = token;
  }

  async call<T>(schema: z.ZodType<T>, call: Call): Promise<T> {
    const { status, text } = await this.#exchange(call);
    const reply = parseJson(text);
    if (status < 300) {
      const result = schema.safeParse(reply);
      if (result.success) return result.data;
      throw new NetsagaError(
        'bad-reply',
        `The reply from ${this.#base} is not one that this version of netsaga understands.`,
        { cause: result.error },
      );
    }
    const failure = failureSchema.safeParse(reply).data?.error;
    if (failure) throw new NetsagaError(failure.code, failure.message, failure);
    throw new NetsagaError(
      GATEWAY_STATUSES.includes(status) ? 'unreachable' : 'bad-reply',
      `Something other than netsaga answered at ${this.#base}, with HTTP ${status}.`,
    );
  }

  async #exchange(call: Call): Promise<{ status: number; text: string }> {
    const url = new URL(`${this.#base}/v1/${call.path.map(encodeURIComponent).join('/')}`);
    for (const [name, value] of Object.entries(call.query ?? {})) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const deadline = AbortSignal.timeout(call.timeoutMs);
    try {
      const request = (url.protocol === 'https:' ? https : http).request(url, {
        method: call.body ? 'POST' : 'GET',
        headers: {
          authorization: `Bearer ${this.#token}`,
          ...(call.body && { 'content-type': 'application/json' }),
        },
        signal: call.signal ? AbortSignal.any([deadline, call.signal]) : deadline,
      });
      const reply = await new Promise<http.IncomingMessage>((resolve, reject) => {
        request.on('response', resolve).on('error', reject);
        request.end(call.body && JSON.stringify(call.body));
      });
      return { status: reply.statusCode ?? 0, text: await textOf(reply) };
    } catch (cause) {
      call.signal?.throwIfAborted();
      if (deadline.aborted) {
        const message = `netsaga at ${this.#base} did not answer within ${formatDuration(call.timeoutMs)}.`;
        throw new NetsagaError('timeout', message, { cause });
      }
      const code = z.object({ code: z.string() }).safeParse(cause).data?.code ?? 'not HTTP';
      const message = `Cannot reach netsaga at ${this.#base} (${CAUSES[code] ?? code}).`;
      throw new NetsagaError('unreachable', message, { cause });
    }
  }
}
