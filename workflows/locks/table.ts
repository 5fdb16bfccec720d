/** Who holds which locks, and who is next. Pure, like the engine. */
import type { LockRequest } from '../../model/locks.ts';

export interface Claim extends LockRequest {
  held: string[];
  /** The changes in its way. Empty once it holds all that it asked for. */
  behind: string[];
}

/** In the order of arrival. */
export type LockTable = Claim[];

export function withRequest(table: LockTable, request: LockRequest): LockTable {
  const earlier = table.find((claim) => claim.change === request.change);
  if (earlier && earlier.serial >= request.serial) return table;
  const others = table.filter((claim) => claim !== earlier);
  if (request.keys.length === 0) return grant(others);
  const claim = { ...request, held: [], behind: [] };
  if (request.yieldTo !== undefined) {
    const isFavoured = ({ change }: Claim): boolean => change === request.yieldTo;
    return grant([
      ...others.filter(isFavoured),
      claim,
      ...others.filter((each) => !isFavoured(each)),
    ]);
  }
  const held = request.letsGo ? [] : earlier?.held.filter((key) => request.keys.includes(key));
  return grant([...others, { ...claim, held: held ?? [] }]);
}

export function without(table: LockTable, change: string): LockTable {
  return grant(table.filter((claim) => claim.change !== change));
}

/** All of a claim's locks or none, first come first served. */
function grant(table: LockTable): LockTable {
  const holders = new Map(table.flatMap(({ change, held }) => held.map((key) => [key, change])));
  const firstInLine = new Map<string, string>();
  return table.map((claim) => {
    // A claim that holds some locks does not queue: those ahead of it may be waiting for them.
    const rivalFor = (key: string): string | undefined =>
      holders.get(key) ?? (claim.held.length === 0 ? firstInLine.get(key) : undefined);
    const rivals = claim.keys.flatMap((key) => rivalFor(key) ?? []);
    const behind = [...new Set(rivals)].filter((rival) => rival !== claim.change);
    for (const key of claim.keys) {
      if (behind.length === 0) holders.set(key, claim.change);
      else if (!firstInLine.has(key)) firstInLine.set(key, claim.change);
    }
    return { ...claim, behind, held: behind.length === 0 ? claim.keys : claim.held };
  });
}
