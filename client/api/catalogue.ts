/**
 * Every change's summary, for searching. Temporal can neither search a memo nor sort, so they are
 * kept here. One that has ended never alters, and is read only once.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ChangeSummary } from '../../model/change.ts';
import { listChanges } from './read.ts';
import type { Backend } from './temporal.ts';

const MAX_ENDED = 10_000;
const PAGE = 1000;
/** However many browsers are looking, Temporal is asked once in this time. */
const FRESH_MS = 500;
const PATIENCE_MS = 100;
const STAND_IN_MS = 5000;
/** Temporal's index may learn of one ending after a later one. */
const INDEX_LAG_MS = 10_000;
/** Drops what Temporal has since deleted, and finds what it indexed later still. */
const REBUILD_MS = 600_000;

export interface Holdings {
  changes: ChangeSummary[];
  /** Present once older changes have been left out. */
  endedSince?: string;
}

export class Catalogue {
  #ended: ChangeSummary[] = [];
  #builtAt = 0;
  #latest?: Promise<Holdings>;
  #staleAt = 0;
  #last?: { holdings: Holdings; readAt: number };

  constructor(private readonly backend: Backend) {}

  /** Listing a thousand open changes is slow, so a recent list stands in while they are read. */
  read(): Promise<Holdings> {
    const reading = this.#readAfresh();
    const last = this.#last;
    if (!last || Date.now() - last.readAt > STAND_IN_MS) return reading;
    return Promise.race([reading, sleep(PATIENCE_MS, last.holdings)]);
  }

  #readAfresh(): Promise<Holdings> {
    if (this.#latest && Date.now() < this.#staleAt) return this.#latest;
    this.#staleAt = Infinity;
    this.#latest = this.#refresh().finally(() => (this.#staleAt = Date.now() + FRESH_MS));
    return this.#latest;
  }

  async #refresh(): Promise<Holdings> {
    const isRebuild = Date.now() - this.#builtAt > REBUILD_MS;
    const known = isRebuild ? [] : this.#ended;
    const since = new Date(known[0] ? endOf(known[0]) - INDEX_LAG_MS : 1).toISOString();
    // Open ones first, so that one that ends in between is seen twice instead of not at all.
    const open = await this.#list("ExecutionStatus = 'Running'");
    const lately = await this.#list(`CloseTime >= '${since}'`, MAX_ENDED);

    this.#ended = lastOfEach([...known, ...lately])
      .sort((a, b) => endOf(b) - endOf(a))
      .slice(0, MAX_ENDED);
    if (isRebuild) this.#builtAt = Date.now();
    const endedSince = this.#ended[MAX_ENDED - 1]?.endedAt;
    const holdings = { changes: lastOfEach([...open, ...this.#ended]), endedSince };
    this.#last = { holdings, readAt: Date.now() };
    return holdings;
  }

  async #list(where: string, most = Infinity): Promise<ChangeSummary[]> {
    const changes: ChangeSummary[] = [];
    let pageToken: string | undefined;
    do {
      const page = await listChanges(this.backend, { where, limit: PAGE, pageToken });
      changes.push(...page.changes);
      pageToken = page.nextPageToken;
    } while (pageToken !== undefined && changes.length < most);
    return changes;
  }
}

function endOf({ endedAt, submittedAt }: ChangeSummary): number {
  return Date.parse(endedAt ?? submittedAt);
}

function lastOfEach(changes: ChangeSummary[]): ChangeSummary[] {
  return [...new Map(changes.map((change) => [change.id, change])).values()];
}
