/** The way there: phase by phase, each behind its waits and a second look. */
import type { Phase } from '../../model/phase.ts';
import { turnBack } from './backward.ts';
import { end, enter, record, setRun, stop } from './edit.ts';
import {
  hasIrreversibleAhead,
  holdsLocks,
  isFinished,
  isInFlight,
  isWritten,
  runOf,
  stepsOf,
  stepsWhere,
  type ChangeState,
  type Stage,
} from './state.ts';
import { become } from './step.ts';

export function currentPhase(state: ChangeState): Phase | undefined {
  return stepsOf(state).find((step) => !isFinished(runOf(state, step.id)))?.phase;
}

export function failureOf(state: ChangeState, step: { id: string; summary: string }): string {
  const { direction, note = '' } = runOf(state, step.id);
  return `${direction === 'do' ? 'Step' : 'Undoing'} "${step.summary}" failed. ${note}`;
}

/** When the window closes on a cutover, or on an addition to a verified one, that has yet to start. */
export function lastStart(state: ChangeState): number | undefined {
  const { plan, verifiedAt } = state;
  if (!plan?.window) return undefined;
  const cutover = plan.steps.filter((step) => step.phase === 'cutover');
  const runs = cutover.map((step) => runOf(state, step.id));
  const isUnderWay = runs.some(
    (run) => isWritten(run) && (run.attempt?.sentAt ?? 0) > (verifiedAt ?? 0),
  );
  // Reading a verified cutover again needs no window. Only writing does.
  const hasWork =
    verifiedAt === undefined ? !runs.every(isFinished) : runs.some((run) => run.status === 'ready');
  return hasWork && !isUnderWay ? plan.window.closesAt : undefined;
}

export function soakEnd(state: ChangeState): number {
  return (state.cleanupDueAt ?? 0) + (state.plan?.soakMs ?? 0);
}

export function goForward(state: ChangeState, now: number): void {
  const failed = stepsWhere(state, (run) => run.status === 'failed');
  const decisive = failed.find((step) => {
    const { needsPerson, lapsed } = runOf(state, step.id);
    return !needsPerson && !lapsed;
  });
  if (decisive?.phase === 'cleanup') {
    stop(state, now, 'A working cutover is not reversed because cleanup failed.');
  } else if (decisive) {
    turnBack(state, now, failureOf(state, decisive));
  } else if (failed.length > 0 || Object.keys(state.unreadable).length > 0) {
    stop(state, now);
  } else if (now >= (lastStart(state) ?? Infinity)) {
    stop(state, now, 'The window closed before the cutover could start.');
  } else {
    proceed(state, now);
  }
}

function proceed(state: ChangeState, now: number): void {
  if (state.stage === 'running' && state.cleared === currentPhase(state)) startSteps(state, now);

  const phase = currentPhase(state);
  if (phase === undefined) {
    end(state, 'completed');
    return;
  }
  if (phase === 'cleanup') {
    state.cleanupDueAt ??= now;
    if (stepsOf(state).some((step) => step.phase === 'cutover'))
      state.verifiedAt = state.cleanupDueAt;
  } else {
    // A confirmation is for the cutover as it then stood.
    state.cleanupDueAt = undefined;
    state.confirmed = false;
  }

  const wait = waitBefore(state, phase, now);
  if (wait) {
    state.cleared = undefined;
    enter(state, wait);
  } else if (state.cleared === phase) {
    if (state.stage === 'running') return;
    enter(state, 'running');
    record(state, now, `Running the ${phase} phase.`);
    proceed(state, now);
  } else {
    // A second look at a network that is still moving would prove nothing.
    const moving = stepsWhere(state, (run) => isInFlight(run) || run.status === 'verifying');
    if (moving.length > 0) enter(state, 'settling');
    else enter(state, holdsLocks(state) ? 'reviewing' : 'locking');
  }
}

function waitBefore(state: ChangeState, phase: Phase, now: number): Stage | undefined {
  if (phase === 'cutover' && now < (state.plan?.window?.opensAt ?? 0)) return 'scheduled';
  if (phase !== 'cleanup' || state.confirmed) return undefined;
  if (state.plan?.soakMs !== undefined) return now < soakEnd(state) ? 'soaking' : undefined;
  return hasIrreversibleAhead(state) ? 'awaiting-confirmation' : undefined;
}

/** Steps are in order, so a milestone that is reached here frees its followers in the same pass. */
function startSteps(state: ChangeState, now: number): void {
  for (const step of stepsOf(state)) {
    const run = runOf(state, step.id);
    if (step.phase !== state.cleared || run.status !== 'pending') continue;
    if (!step.needs.every((need) => isFinished(runOf(state, need.step)))) continue;
    setRun(state, step.id, become(run, step.action === 'milestone' ? 'done' : 'looking', now));
  }
}
