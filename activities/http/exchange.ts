/** One request and its reply, with the one fact that matters if it fails: whether it had left. */
import type { IncomingHttpHeaders } from 'node:http';
import type { Dispatcher } from 'undici';

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

export class ExchangeError extends Error {
  constructor(
    readonly hadLeft: boolean,
    cause: NodeJS.ErrnoException,
  ) {
    // A host with several addresses fails with an AggregateError, which has only a code.
    super(cause.message || cause.code);
  }
}

/** The reply was cut off at the limit, so nothing of it is known. */
export class OversizeError extends ExchangeError {
  constructor(readonly maxReplyMb: number) {
    super(true, new Error(`a reply of over ${maxReplyMb} MB`));
  }
}

interface Limits {
  timeoutMs: number;
  sendBy: number;
  maxReplyMb: number;
}

export function exchange(
  dispatcher: Dispatcher,
  { method, url, headers, body }: HttpRequest,
  { timeoutMs, sendBy, maxReplyMb }: Limits,
): Promise<HttpReply> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let head: Omit<HttpReply, 'text'> = { status: 0, headers: {} };
    let underWay: Dispatcher.DispatchController | undefined;
    let isTooLate = false;
    let received = 0;

    const timer = setTimeout(() => {
      const error = new Error(`no reply within ${timeoutMs} ms`);
      isTooLate = true;
      reject(new ExchangeError(underWay !== undefined, error));
      underWay?.abort(error);
    }, timeoutMs);

    const keepWithinLimit = (bytes: number): void => {
      if (bytes > maxReplyMb * 2 ** 20) underWay?.abort(new OversizeError(maxReplyMb));
    };

    const path = url.pathname + url.search;
    // Saying that it is not idempotent keeps undici from ever sending it a second time.
    const options = { origin: url.origin, path, method, headers, body, idempotent: false };
    dispatcher.dispatch(options, {
      // This runs once the connection is ready, just before the first byte is written to it.
      onRequestStart(controller) {
        if (isTooLate || Date.now() > sendBy)
          controller.abort(new Error('its send-by time had passed'));
        else underWay = controller;
      },
      onResponseStart(_controller, status, replyHeaders) {
        head = { status, headers: replyHeaders };
        keepWithinLimit(Number(replyHeaders['content-length']));
      },
      onResponseData(_controller, chunk) {
        chunks.push(chunk);
        received += chunk.length;
        keepWithinLimit(received);
      },
      onResponseEnd() {
        clearTimeout(timer);
        resolve({ ...head, text: Buffer.concat(chunks).toString() });
      },
      onResponseError(_controller, error) {
        clearTimeout(timer);
        reject(
          error instanceof OversizeError ? error : new ExchangeError(underWay !== undefined, error),
        );
      },
    });
  });
}
