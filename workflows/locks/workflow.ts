/** The one workflow that grants locks. The first request starts it, and it ends when none is left. */
import {
  condition,
  continueAsNew,
  defineSignal,
  getExternalWorkflowHandle,
  log,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../../activities/index.ts';
import { canonical } from '../../model/json.ts';
import {
  LOCKS_ANSWERED_SIGNAL,
  LOCKS_WANTED_SIGNAL,
  type LockAnswer,
  type LockRequest,
} from '../../model/locks.ts';
import { workflowIdOf } from '../../model/temporal.ts';
import { without, withRequest, type Claim, type LockTable } from './table.ts';

const FIRST_SWEEP_MS = 2000;
const LONGEST_SWEEP_MS = 300_000;

const { endTimesOf } = proxyActivities<Activities>({ startToCloseTimeout: '30 seconds' });

export async function locks(inherited: LockTable = []): Promise<void> {
  let table = inherited;
  let announced = inherited;
  setHandler(defineSignal<[LockRequest]>(LOCKS_WANTED_SIGNAL), (request) => {
    table = withRequest(table, request);
  });
  const hasNews = (): boolean => table !== announced;

  let sweepInMs = FIRST_SWEEP_MS;
  while (table.length > 0 || hasNews()) {
    if (hasNews()) {
      const before = announced;
      announced = table;
      await announce(table, before);
      sweepInMs = FIRST_SWEEP_MS;
    } else if (workflowInfo().continueAsNewSuggested) {
      await continueAsNew<typeof locks>(table);
    } else if (table.every((claim) => claim.behind.length === 0)) {
      await condition(hasNews);
    } else if (!(await condition(hasNews, sweepInMs))) {
      for (const change of await deserters(table)) table = without(table, change);
      sweepInMs = Math.min(sweepInMs * 2, LONGEST_SWEEP_MS);
    }
  }
}

function answerTo({ serial, behind }: Claim): LockAnswer {
  return { serial, behind };
}

async function announce(table: LockTable, before: LockTable): Promise<void> {
  const known = new Map(before.map((claim) => [claim.change, canonical(answerTo(claim))]));
  const changed = table.filter((claim) => known.get(claim.change) !== canonical(answerTo(claim)));
  await Promise.all(
    changed.map((claim) =>
      getExternalWorkflowHandle(workflowIdOf(claim.change))
        .signal(LOCKS_ANSWERED_SIGNAL, answerTo(claim))
        .catch(() => {
          log.info('A change ended without freeing its locks', { change: claim.change });
        }),
    ),
  );
}

/** Changes in someone's way that were terminated so long ago that no write of theirs can land. */
async function deserters(table: LockTable): Promise<string[]> {
  const inTheWay = new Set(table.flatMap((claim) => claim.behind));
  const endTimes = new Map(await endTimesOf([...inTheWay]));
  return table
    .filter(({ change, held, lingerMs }) => {
      const linger = held.length > 0 ? lingerMs : 0;
      return (endTimes.get(change) ?? Infinity) + linger <= Date.now();
    })
    .map((claim) => claim.change);
}
