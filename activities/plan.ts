/** Planning: the first time, and again with what has begun held fixed. */
import { gzipSync } from 'node:zlib';
import { depthsOf, providerOf } from '../model/operation.ts';
import type { Blocker, Plan } from '../model/plan.ts';
import { assemblePlan } from '../model/planning/assemble.ts';
import { Draft, inSequence } from '../model/planning/draft.ts';
import type { Operation } from '../model/providers/index.ts';
import type { ChangeRequest } from '../model/request.ts';
import type { Pinned, Reading, Review, Reviewed } from '../model/work.ts';
import { onAccount, type Accounts } from './accounts.ts';
import type { Visit } from './visit.ts';

/** Temporal carries 2 MB in a payload, and a change's record holds its progress beside its plan. */
const MAX_COMPRESSED_BYTES = 700_000;

export async function plan(
  accounts: Accounts,
  request: ChangeRequest,
  visit: Visit,
): Promise<Plan> {
  const planned = await planWith(accounts, request, visit);
  const isMissed = planned.steps.length > 0 && Date.now() >= (planned.window?.closesAt ?? Infinity);
  const missed = {
    problem: 'The window has already closed.',
    advice: 'Give the change a new one.',
  };
  return isMissed ? withBlocker(planned, missed) : planned;
}

export async function review(accounts: Accounts, input: Review, visit: Visit): Promise<Reviewed> {
  const [planned, ...readings] = await Promise.all([
    planWith(accounts, input.request, visit, input.pinned),
    ...input.checks.map((batch) => accounts.observe(batch, visit)),
  ]);
  return { plan: planned, readings: Object.assign({}, ...readings) as Record<string, Reading> };
}

async function planWith(
  accounts: Accounts,
  request: ChangeRequest,
  visit: Visit,
  pinned?: Pinned,
): Promise<Plan> {
  const depths = depthsOf(request.operations);
  const drafts = request.operations.map((operation, index) => {
    const choice = chooseAccount(accounts, operation);
    const draft = new Draft(index, typeof choice === 'string' ? choice : '', operation, pinned);
    draft.depth = depths[index] ?? 0;
    if (typeof choice !== 'string') draft.block(choice.problem, choice.advice);
    return draft;
  });
  const used = [...new Set(drafts.map((draft) => draft.account))].filter(Boolean);
  await Promise.all(
    used.map((account) => {
      const own = inSequence(drafts).filter((draft) => draft.account === account);
      return onAccount(account, accounts.connection(account).open(visit).plan(own));
    }),
  );

  const timing = Object.fromEntries(used.map((name) => [name, accounts.connection(name).timing]));
  const planned = assemblePlan({ request, drafts, timing, pinned });
  if (gzipSync(JSON.stringify([request, planned])).length <= MAX_COMPRESSED_BYTES) return planned;
  return withBlocker(
    { ...planned, steps: [], notes: [], pins: [], pointOfNoReturn: null },
    { problem: 'The plan is too large to be recorded.', advice: 'Split it into several changes.' },
  );
}

function withBlocker(planned: Plan, blocker: Blocker): Plan {
  return { ...planned, blockers: [...planned.blockers, blocker] };
}

function chooseAccount(accounts: Accounts, { kind, account }: Operation): string | Blocker {
  const provider = providerOf(kind);
  const names = accounts.list().flatMap((each) => (each.provider === provider ? each.account : []));
  const [only, ...others] = names;
  if (only === undefined) {
    return {
      problem: `No ${provider} account is configured.`,
      advice: "Add one to the worker's config.",
    };
  }
  if (account === undefined ? others.length === 0 : names.includes(account)) return account ?? only;
  return {
    problem: account
      ? `There is no ${provider} account named "${account}".`
      : `There are several ${provider} accounts.`,
    advice: `Set \`account:\` to one of: ${names.join(', ')}.`,
  };
}
