/** The account that a change gives of itself. */
import type { Attention, Change, Progress } from '../../model/change.ts';
import { formatPrice } from '../../model/format.ts';
import { isFinal, type Resolution, type State } from '../../model/states.ts';
import type { Step } from '../../model/step.ts';
import { expiryOf } from './approvals.ts';
import { failureOf } from './forward.ts';
import { groupsOf } from './groups.ts';
import { refusalsOf } from './refusals.ts';
import { waysOut } from './resolutions.ts';
import { isQueued, isWritten, runOf, stepsOf, stepsWhere } from './state.ts';
import type { ChangeState, Run } from './state.ts';
import { publicState } from './status.ts';
import { forTimer, waitingFor } from './waiting.ts';

const MAX_LIKE_FAILURES = 3;

const HELD: State[] = ['needs-attention', 'paused', 'frozen', 'awaiting-reschedule'];

export function viewOf(state: ChangeState): Change {
  const shown = publicState(state);
  const hasHalted = ['needs-attention', 'abandoned', 'rolled-back'].includes(shown);
  const isStill = HELD.includes(shown) || isFinal(shown);
  return {
    version: 1,
    id: state.id,
    title: state.request.title,
    ticket: state.request.ticket,
    state: shown,
    submittedBy: state.submittedBy,
    submittedAt: iso(state.submittedAt),
    endedAt: isoIfAny(state.endedAt),
    authors: state.authors,
    request: state.request,
    plan: state.plan,
    difference: state.difference,
    approvals: state.approvals.map((approval) => ({
      by: approval.by,
      at: iso(approval.at),
      expiresAt: isoIfAny(state.outcome ? undefined : expiryOf(state, approval)),
    })),
    confirmBy: isoIfAny(state.confirmBy),
    refusals: refusalsOf(state),
    progress: stepsOf(state).map((step) => progressOf(step, runOf(state, step.id), isStill)),
    waiting: shown === 'needs-attention' ? undefined : waitingFor(state),
    cause: state.cause,
    attention: shown === 'needs-attention' ? attentionOf(state) : undefined,
    remains: hasHalted
      ? stepsOf(state).flatMap((step) => remainderOf(step, runOf(state, step.id)))
      : [],
    timeline: state.timeline,
  };
}

function iso(time: number): string {
  return new Date(time).toISOString();
}

function isoIfAny(time: number | undefined): string | undefined {
  return time === undefined ? undefined : iso(time);
}

function progressOf(step: Step, run: Run, isStill: boolean): Progress {
  return {
    step: step.id,
    status: statusOf(step, run, isStill),
    note: run.note,
    found: run.touched ? (run.found ?? step.before) : undefined,
    baseline: run.baseline,
    outputs: run.outputs,
    updatedAt: run.since > 0 ? iso(run.since) : undefined,
  };
}

function statusOf(step: Step, run: Run, isStill: boolean): Progress['status'] {
  const isUndo = run.direction === 'undo';
  switch (run.status) {
    case 'pending':
      return isUndo ? (run.landed ? 'done' : 'failed') : 'pending';
    case 'done':
      return isUndo ? 'undone' : 'done';
    case 'failed':
      return isUndo ? 'undo-failed' : 'failed';
    case 'asking':
      return 'waiting';
    case 'skipped':
    case 'kept':
      return run.status;
    default:
      if (isQueued(run) || (step.action === 'gate' && run.lastReading)) return 'waiting';
      if (isUndo) return 'undoing';
      // Its turn had come, but a change that stands still will not send it.
      return isStill && !isWritten(run) ? 'pending' : 'running';
  }
}

function attentionOf(state: ChangeState): Attention {
  const reasons = [
    state.cause ?? [],
    failuresOf(state),
    Object.values(state.unreadable),
    state.stopped ?? [],
    forTimer(state) ?? [],
  ].flat();
  return {
    reasons: [...new Set(reasons)],
    waysOut: waysOut(state).map((resolution) => ({
      resolution,
      effect: effectOf(state, resolution),
    })),
  };
}

/** One refusal can fail a whole batch, and is then said once. */
function failuresOf(state: ChangeState): string[] {
  const failed = stepsWhere(state, (run) => run.status === 'failed');
  return groupsOf(failed, (step) => runOf(state, step.id).note).flatMap((steps) =>
    steps.length <= MAX_LIKE_FAILURES
      ? steps.map((step) => failureOf(state, step))
      : `${failureOf(state, steps[0])} ${steps.length - 1} more steps failed in the same way.`,
  );
}

function effectOf(state: ChangeState, resolution: Resolution): string {
  const goOn = state.stage === 'rolling-back' ? 'go on with the rollback' : 'go on';
  const orders = stepsWhere(
    state,
    (run, step) =>
      step.action === 'purchase' &&
      run.direction === 'do' &&
      run.status === 'failed' &&
      run.touched === true,
  );
  const mayBuy = orders.length > 0 && state.stage !== 'rolling-back';
  switch (resolution) {
    case 'retry':
      if (!state.plan) return 'Plan the change again.';
      return mayBuy
        ? 'Look again, and ORDER AGAIN if the vendor still shows no order.'
        : `Look again, send what is still needed, and ${goOn}.`;
    case 'fixed':
      return `You did it by hand: look again and ${goOn}, without sending the failed write again.`;
    case 'rollback':
      return 'Undo what this change has written.';
    case 'abandon':
      return 'Leave the network as it is, free the locks and end the change.';
  }
}

/** What is, or may be, different from before the change because of this step. */
function remainderOf(step: Step, run: Run): string[] {
  if (!run.touched || (run.direction === 'undo' && run.status === 'done')) return [];
  const note = run.note ? ` ${run.note}` : '';
  if (run.status === 'kept') return [`Kept: ${step.summary}.${note}${monthlyCostOf(step)}`];
  const isCertain = run.landed === true && ['done', 'pending'].includes(run.status);
  return [`${isCertain ? 'In place' : 'Check by hand'}: ${step.summary}.${note}`];
}

function monthlyCostOf({ costs = [] }: Step): string {
  const monthly = costs.find((cost) => cost.kind === 'monthly');
  if (!monthly) return '';
  const { price } = monthly;
  return price
    ? ` It costs ${formatPrice(price)} a month.`
    : ' It is billed monthly, at a price that could not be read.';
}
