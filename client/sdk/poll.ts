import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { NetsagaError } from './error.ts';

const QUICKEST_MS = 200;
const SLOWEST_MS = 1500;
const OUTAGES = ['unreachable', 'timeout', 'unavailable'];

export interface WatchOptions {
  /** Stops the watch, which then throws. The change goes on. */
  signal?: AbortSignal;
  /** How long the server may stay away once it has answered. Two minutes by default. */
  outageMs?: number;
  /** Called when the server goes away. The change is yielded again when it is back. */
  onOutage?: (error: NetsagaError) => void;
}

/** Yields `first`, and then each reading that differs from the one before, without end. */
export async function* poll<T>(
  first: T,
  read: () => Promise<T>,
  { signal, outageMs = 120_000, onOutage }: WatchOptions,
): AsyncGenerator<T, never> {
  let last = first;
  let pause = QUICKEST_MS;
  let downSince: number | undefined;
  yield first;
  for (;;) {
    await sleep(pause, undefined, { signal });
    pause = Math.min(pause * 1.25, SLOWEST_MS);
    let next: T;
    try {
      next = await read();
    } catch (error) {
      if (!(error instanceof NetsagaError) || !OUTAGES.includes(error.code)) throw error;
      if (downSince === undefined) onOutage?.(error);
      downSince ??= Date.now();
      if (Date.now() - downSince >= outageMs) throw error;
      continue;
    }
    if (downSince === undefined && isDeepStrictEqual(next, last)) continue;
    [last, pause, downSince] = [next, QUICKEST_MS, undefined];
    yield next;
  }
}
