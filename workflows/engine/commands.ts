/** What people may tell a change, and what it then does. */
import type { Command } from '../../model/command.ts';
import { RESOLUTIONS, type Resolution } from '../../model/states.ts';
import type { Step } from '../../model/step.ts';
import { startRollback, turnBack } from './backward.ts';
import { addLocks, end, enter, record, setRun, wantLocks } from './edit.ts';
import { currentPhase } from './forward.ts';
import {
  hasIrreversibleAhead,
  hasWritten,
  isPastNoReturn,
  isQueued,
  runOf,
  stepsOf,
  stepsWhere,
  timingOf,
  type ChangeState,
  type Run,
} from './state.ts';
import { publicState } from './status.ts';
import { become } from './step.ts';

/** Why the change cannot take this command now, if it cannot. */
export function refusal(state: ChangeState, command: Command): string | undefined {
  const shown = publicState(state);
  const is = `Change ${state.id} is ${shown}`;
  if (state.outcome) return `Change ${state.id} has ended as ${state.outcome}.`;
  switch (command.type) {
    case 'approve':
      if (shown !== 'awaiting-approval') return `${is}, so there is nothing to approve.`;
      return command.digest === state.plan?.digest
        ? undefined
        : `That digest is not the digest of the change's current plan, so nothing was approved. Read the plan again with \`netsaga show ${state.id}\`.`;
    case 'reject':
      return shown === 'awaiting-approval' ? undefined : `${is}, so there is nothing to reject.`;
    case 'confirm':
      return shown === 'awaiting-confirmation' || shown === 'soaking'
        ? undefined
        : `${is}, so there is nothing to confirm.`;
    case 'amend':
      return hasWritten(state)
        ? `Change ${state.id} has already written to the network, so it cannot be amended.`
        : undefined;
    case 'cancel':
      if (state.stage === 'rolling-back')
        return `Nothing cancels a rollback, and change ${state.id} is in one.`;
      return state.stopped && hasWritten(state)
        ? `Change ${state.id} has already stopped. Choose a way out with \`netsaga resolve\`.`
        : undefined;
    case 'resolve':
      if (command.resolution === 'fixed' && holdingUpRollback(state)) return undefined;
      return shown === 'needs-attention'
        ? obstacleTo(state, command.resolution)
        : `${is}, so there is nothing to resolve.`;
    default:
      return `${is}, and cannot take ${command.type}.`;
  }
}

/** The vendor may never show how a queued write was decided, so a person can say that it was. */
export function holdingUpRollback(state: ChangeState): Step | undefined {
  return state.stage === 'rolling-back' ? stepsWhere(state, isQueued)[0] : undefined;
}

function obstacleTo(state: ChangeState, resolution: Resolution): string | undefined {
  if (resolution === 'rollback' && isPastNoReturn(state)) {
    return `Change ${state.id} is past its point of no return, so it cannot be rolled back.`;
  }
  const [queued] = stepsWhere(state, isQueued);
  return resolution === 'abandon' && queued
    ? `The vendor still holds "${queued.summary}" for approval, so it could yet happen. Have it decided or withdrawn first.`
    : undefined;
}

export function waysOut(state: ChangeState): Resolution[] {
  if (!state.plan) return ['retry', 'abandon'];
  return RESOLUTIONS.filter((resolution) => !obstacleTo(state, resolution));
}

export function obey(state: ChangeState, command: Command, now: number): void {
  switch (command.type) {
    case 'approve':
      record(state, now, `Approved the plan with digest ${command.digest}.`, command);
      approve(state);
      break;
    case 'confirm':
      record(state, now, 'Confirmed the cleanup.', command);
      state.confirmed = true;
      break;
    case 'reject':
      record(state, now, 'Rejected the plan.', command);
      if (hasWritten(state)) turnBack(state, now, `The new plan was rejected by ${command.by}.`);
      else end(state, 'rejected');
      break;
    case 'cancel':
      record(state, now, 'Cancelled the change.', command);
      if (hasWritten(state)) turnBack(state, now, `It was cancelled by ${command.by}.`);
      else end(state, 'cancelled');
      break;
    case 'amend':
      record(state, now, 'Amended the request.', command);
      state.request = command.request;
      planAfresh(state);
      break;
    case 'resolve':
      record(state, now, `Resolved with ${command.resolution}.`, command);
      resolve(state, command.resolution, command.by, now);
      break;
  }
}

function approve(state: ChangeState): void {
  addLocks(
    state,
    stepsOf(state).flatMap((step) => step.locks),
  );
  state.difference = undefined;
  state.cleared = undefined;
  enter(state, 'locking');
}

function planAfresh(state: ChangeState): void {
  wantLocks(state, []);
  Object.assign(state, {
    stage: 'planning',
    stageRevision: state.revision,
    plan: null,
    runs: {},
    unreadable: {},
    difference: undefined,
    stopped: undefined,
    cause: undefined,
    verifiedAt: undefined,
    cleanupDueAt: undefined,
    confirmed: undefined,
  } satisfies Partial<ChangeState>);
}

function resolve(state: ChangeState, resolution: Resolution, by: string, now: number): void {
  if (resolution === 'abandon') {
    end(state, 'abandoned');
    return;
  }
  state.stopped = undefined;
  state.unreadable = {};
  for (const step of stepsOf(state)) {
    const run = runOf(state, step.id);
    if (resolution === 'fixed' && mayBeDoneByHand(run))
      setRun(state, step.id, byHand(run, now, timingOf(state, step.account).settle));
    else if (['failed', 'looking', 'ready'].includes(run.status))
      setRun(state, step.id, afresh(run, now));
  }

  if (state.stage === 'rolling-back') return;
  if (resolution === 'rollback') {
    state.cause ??= `${by} asked for it.`;
    if (hasWritten(state)) startRollback(state, now);
    else end(state, 'rolled-back');
    return;
  }
  state.cause = undefined;
  // The stop may have lasted days, so the change looks again, unless only tidying up is left.
  const isTidying = isPastNoReturn(state) && !hasIrreversibleAhead(state);
  state.cleared = isTidying ? currentPhase(state) : undefined;
}

function mayBeDoneByHand(run: Run): boolean {
  if (run.status !== 'failed') return isQueued(run);
  return run.sends > 0 || (run.lapsed === true && run.touched === true);
}

function afresh(run: Run, now: number): Run {
  return { ...become(run, 'pending', now), sends: 0, backoff: undefined };
}

/** A person's write needs time to show, like ours. Unlike ours, it is never sent again. */
function byHand(run: Run, now: number, settle: number): Run {
  const attempt = {
    id: 0,
    sentAt: run.attempt?.sentAt ?? now,
    sendBy: now,
    answer: 'by-hand',
    openUntil: now + settle,
  } as const;
  return { ...become(run, 'open', now, 'Looking for what was done by hand.'), attempt };
}
