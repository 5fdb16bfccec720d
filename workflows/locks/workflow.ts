/** The one workflow that grants locks and keeps the freeze. It runs for as long as there is either. */
import {
  allHandlersFinished,
  ApplicationFailure,
  condition,
  continueAsNew,
  defineQuery,
  defineSignal,
  defineUpdate,
  getExternalWorkflowHandle,
  log,
  proxyActivities,
  setHandler,
  workflowInfo,
} from '@temporalio/workflow';
import type { Activities } from '../../activities/index.ts';
import { canonical } from '../../model/json.ts';
import {
  FREEZE_UPDATE,
  LOCKS_ANSWERED_SIGNAL,
  LOCKS_QUERY,
  LOCKS_WANTED_SIGNAL,
  tokenLockOf,
  type Freeze,
  type FreezeOrder,
  type LockAnswer,
  type LockBoard,
  type LockRequest,
} from '../../model/locks.ts';
import { FAILURES, workflowIdOf } from '../../model/temporal.ts';
import { without, withRequest, type Claim, type LockTable } from './table.ts';

/** How soon to look for terminated changes. With nobody waiting, theirs only clutter the board. */
const SWEEP_MS = {
  wanted: { first: 2000, longest: 30_000 },
  idle: { first: 60_000, longest: 21_600_000 },
};

const { endTimesOf } = proxyActivities<Activities>({ startToCloseTimeout: '30 seconds' });

export interface Keeping {
  table: LockTable;
  freeze?: Freeze;
}

export async function locks(inherited: Keeping = { table: [] }): Promise<void> {
  let kept = inherited;
  let announcing = inherited;
  let announced = inherited;
  const hasNews = (): boolean => kept !== announcing;

  setHandler(defineQuery<LockBoard>(LOCKS_QUERY), () => boardOf(kept));
  setHandler(defineSignal<[LockRequest]>(LOCKS_WANTED_SIGNAL), (request) => {
    kept = { ...kept, table: withRequest(kept.table, request) };
  });
  setHandler(
    defineUpdate<LockBoard, [FreezeOrder]>(FREEZE_UPDATE),
    async (order: FreezeOrder) => {
      const freeze = freezeOf(order);
      kept = { ...kept, freeze };
      await condition(() => announced.freeze === kept.freeze);
      return boardOf(kept);
    },
    {
      validator: ({ frozen }: FreezeOrder) => {
        if (!frozen || !kept.freeze) return;
        const reason = `${kept.freeze.by} has already ordered a freeze: ${kept.freeze.reason}`;
        throw ApplicationFailure.nonRetryable(reason, FAILURES.refused);
      },
    },
  );

  let sweeps = 0;
  for (;;) {
    const inTheWay = new Set(kept.table.flatMap((claim) => claim.behind));
    const { first, longest } = inTheWay.size > 0 ? SWEEP_MS.wanted : SWEEP_MS.idle;
    if (hasNews()) {
      announcing = kept;
      await announce(announcing, announced);
      announced = announcing;
      sweeps = 0;
    } else if (!allHandlersFinished()) {
      await condition(() => hasNews() || allHandlersFinished());
    } else if (kept.table.length === 0 && !kept.freeze) {
      return;
    } else if (workflowInfo().continueAsNewSuggested) {
      await continueAsNew<typeof locks>(kept);
    } else if (!(await condition(hasNews, Math.min(first * 2 ** sweeps, longest)))) {
      const suspects = kept.table.filter(
        ({ change }) => inTheWay.size === 0 || inTheWay.has(change),
      );
      for (const change of await deserters(suspects))
        kept = { ...kept, table: without(kept.table, change) };
      sweeps += 1;
    }
  }
}

function freezeOf(order: FreezeOrder): Freeze | undefined {
  if (!order.frozen) return undefined;
  return { by: order.by, reason: order.reason, since: new Date().toISOString() };
}

function boardOf({ table, freeze }: Keeping): LockBoard {
  const claims = table
    .filter(({ change, keys }) => keys.some((key) => key !== tokenLockOf(change)))
    .map(({ change, keys, held, behind }) => ({ change, keys, held, behind }));
  return { claims, freeze };
}

function answerTo({ serial, behind, held }: Claim, { freeze }: Keeping): LockAnswer {
  return { serial, behind, holdsSome: behind.length > 0 && held.length > 0, freeze };
}

async function announce(now: Keeping, before: Keeping): Promise<void> {
  const known = new Map(
    before.table.map((claim) => [claim.change, canonical(answerTo(claim, before))]),
  );
  const changed = now.table.filter(
    (claim) => known.get(claim.change) !== canonical(answerTo(claim, now)),
  );
  await Promise.all(
    changed.map((claim) =>
      getExternalWorkflowHandle(workflowIdOf(claim.change))
        .signal(LOCKS_ANSWERED_SIGNAL, answerTo(claim, now))
        .catch(() => {
          log.info('A change ended without freeing its locks', { change: claim.change });
        }),
    ),
  );
}

/** The changes that were terminated so long ago that no write of theirs can land. */
async function deserters(suspects: Claim[]): Promise<string[]> {
  if (suspects.length === 0) return [];
  const endTimes = new Map(await endTimesOf(suspects.map(({ change }) => change)));
  return suspects
    .filter(({ change, held, lingerMs }) => {
      const linger = held.length > 0 ? lingerMs : 0;
      return (endTimes.get(change) ?? Infinity) + linger <= Date.now();
    })
    .map((claim) => claim.change);
}
