import { systemCode } from './errors.ts';

const closing = new AbortController();

/** Fires when whatever was reading stdout has gone, as `head` does. */
export const outputClosed: AbortSignal = closing.signal;

export function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (systemCode(error) !== 'EPIPE') throw error;
      if (stream === process.stdout) closing.abort();
    });
  }
}
