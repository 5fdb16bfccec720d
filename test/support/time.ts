export const HOUR_MS = 3_600_000;

/** A change's window. */
export function fromNow(opensInMs: number, closesInMs: number) {
  const at = (ms: number) => new Date(Date.now() + ms).toISOString();
  return { start: at(opensInMs), end: at(closesInMs) };
}
