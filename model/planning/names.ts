import { z } from 'zod';
import { nearest } from '../document/suggest.ts';
import type { Draft } from './draft.ts';

export interface Named {
  /** The vendor's identifiers for it, the main one first. */
  ids: string[];
  names: string[];
}

const pinsSchema = z.record(z.string(), z.string());

/** Resolves what users typed. The answers are pinned, so a later rename changes nothing. */
export class Names {
  private readonly pins: Record<string, string>;

  constructor(private readonly draft: Draft) {
    this.pins = pinsSchema.parse(draft.pins ?? {});
    draft.pins = this.pins;
  }

  /** What an earlier plan of this change decided. */
  pinned(what: string, typed = ''): string | undefined {
    return this.pins[`${what}:${typed}`];
  }

  pin(what: string, typed: string, value: string): void {
    this.pins[`${what}:${typed}`] = value;
  }

  matching<T>(what: string, typed: string, candidates: T[], named: (each: T) => Named): T[] {
    const pinned = this.pinned(what, typed);
    const id = (pinned ?? typed).toLowerCase();
    const byId = candidates.filter((each) =>
      named(each).ids.some((own) => own.toLowerCase() === id),
    );
    if (pinned !== undefined || byId.length > 0) return byId;
    return candidates.filter((each) => named(each).names.some((name) => isSameName(name, typed)));
  }

  /** Adds a blocker unless exactly one candidate matches. `where` ends "There is no VXC named x". */
  one<T>(
    what: string,
    typed: string,
    candidates: T[],
    named: (each: T) => Named,
    where = '',
  ): T | undefined {
    const matches = this.matching(what, typed, candidates, named);
    const ids = matches.flatMap((each) => named(each).ids.slice(0, 1));
    if (ids.length === 1) {
      this.pin(what, typed, ids.join());
      return matches[0];
    }
    const place = where && ` ${where}`;
    if (ids.length > 1) {
      this.draft.block(
        `More than one ${what}${place} is named "${typed}".`,
        `Use one of their ids: ${ids.join(', ')}.`,
      );
    } else if (this.pinned(what, typed) === undefined) {
      const near = nearest(
        typed,
        candidates.flatMap((each) => named(each).names),
      );
      const advice = near ? `Did you mean "${near}"?` : undefined;
      this.draft.block(`There is no ${what} named "${typed}"${place}.`, advice);
    } else {
      this.draft.block(
        `The ${what} that was named "${typed}"${place} when the change was planned is gone.`,
      );
    }
    return undefined;
  }
}

/** Editors differ in how they store an accent, and a portal may keep a stray space. */
export function isSameName(a: string, b: string): boolean {
  return a.normalize().trim() === b.normalize().trim();
}
