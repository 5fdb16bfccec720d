/**
 * A change and the world outside it. Milestones are handed on and never waited for, so no outage
 * out there can hold up a rollback. Only the start of a phase waits, for the ticket to be read.
 */
import type { Milestone } from '../../model/milestone.ts';
import type { Phase } from '../../model/phase.ts';
import type { Answer, Dispatch, Question } from '../../model/ticket.ts';
import { currentPhase, isWritten, stepsWhere, type ChangeState } from './state.ts';
import { publicState } from './status.ts';
import { viewOf } from './view.ts';
import { isUnderWay } from './window.ts';

const MAX_DETAILS = 10;

export function dispatchOf({ outward }: ChangeState): Dispatch | undefined {
  const { unsent = [], check } = outward ?? {};
  const question = check && !check.isSent ? check.question : undefined;
  return unsent.length > 0 || question ? { milestones: unsent, question } : undefined;
}

export function takeDispatched(
  state: ChangeState,
  sent: { milestone?: number; question?: number },
): void {
  const { unsent = [], check } = state.outward ?? {};
  state.outward = {
    ...state.outward,
    unsent: unsent.filter(({ serial }) => serial > (sent.milestone ?? 0)),
    check: check && check.question.serial === sent.question ? { ...check, isSent: true } : check,
  };
}

export function takeAnswer(state: ChangeState, { serial, objection }: Answer): void {
  const check = state.outward?.check;
  if (check?.question.serial !== serial) return;
  state.outward = {
    ...state.outward,
    check: { ...check, objection, isClear: objection === undefined },
  };
}

/** A phase that has begun to write is never left half done for want of an ITSM. */
function toAsk(state: ChangeState): Pick<Question, 'phase' | 'isUnderWay'> | undefined {
  const phase = state.stage === 'reviewing' && !state.stopped ? currentPhase(state) : undefined;
  if (phase === undefined) return undefined;
  const written = stepsWhere(state, (run, step) => step.phase === phase && isWritten(run));
  if (!(phase === 'cutover' ? isUnderWay(state) : written.length > 0)) return { phase };
  return state.outward?.isResumed ? { phase, isUnderWay: true } : undefined;
}

/** Each second look asks afresh, so no answer is older than the look that it allows. */
export function askTicket(state: ChangeState): void {
  const { audience, check, isResumed } = state.outward ?? {};
  const ticket = audience?.ticket;
  if (ticket === undefined && !check) return;
  if (isResumed && state.stage === 'running' && !state.stopped)
    state.outward = { ...state.outward, isResumed: undefined };
  const asked = toAsk(state);
  if (ticket === undefined || asked === undefined) {
    state.outward = { ...state.outward, check: undefined };
  } else if (check?.question.phase !== asked.phase || check.question.serial < state.stageRevision) {
    const question = { change: state.id, ticket, ...asked, serial: state.revision };
    state.outward = { ...state.outward, check: { question } };
  }
}

export function noteMilestone(state: ChangeState, now: number): void {
  const { audience, heading: last, digest: known, unsent = [] } = state.outward ?? {};
  // Until there is a plan, only a worker can tell whether anyone is listening.
  if (state.plan && !audience) return;
  const heading = headingOf(state);
  const digest = state.plan?.digest;
  const hasNewPlan = digest !== undefined && digest !== known;
  if (heading === last && !hasNewPlan) return;
  state.outward = { ...state.outward, heading, digest };
  if (heading !== undefined || hasNewPlan)
    state.outward.unsent = [...unsent, milestoneOf(state, now)];
}

/** A milestone is reached when this changes. The moments between two stages have none. */
function headingOf(state: ChangeState): string | undefined {
  const shown = publicState(state);
  if (shown === 'running') return phaseOf(state);
  if (shown === 'awaiting-acknowledgement') return viewOf(state).waiting;
  return shown === 'planning' ? undefined : shown;
}

function phaseOf({ stage, stopped, cleared }: ChangeState): Phase | undefined {
  return stage === 'running' && !stopped ? cleared : undefined;
}

function milestoneOf(state: ChangeState, now: number): Milestone {
  const { state: shown, title, ticket, plan, waiting, cause, attention, remains } = viewOf(state);
  const blockers = plan?.blockers.map(({ problem }) => problem) ?? [];
  const details = attention?.reasons ?? [cause ?? [], waiting ?? [], blockers, remains].flat();
  return {
    change: state.id,
    serial: state.revision,
    at: new Date(now).toISOString(),
    title,
    ticket: plan ? state.outward?.audience?.ticket : ticket?.toUpperCase(),
    state: shown,
    phase: phaseOf(state),
    digest: plan?.digest,
    details: shown === 'running' ? [] : details.slice(0, MAX_DETAILS),
  };
}
