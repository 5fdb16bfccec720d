/** The account that a change gives of itself. */
import type { Attention, Change, Progress } from '../../model/change.ts';
import type { Resolution } from '../../model/states.ts';
import type { Step } from '../../model/step.ts';
import { holdingUpRollback, waysOut } from './commands.ts';
import { failureOf, soakEnd } from './forward.ts';
import { isQueued, runOf, stepsOf, stepsWhere, type ChangeState, type Run } from './state.ts';
import { publicState } from './status.ts';

export function viewOf(state: ChangeState): Change {
  const shown = publicState(state);
  const hasHalted = ['needs-attention', 'abandoned', 'rolled-back'].includes(shown);
  return {
    version: 1,
    id: state.id,
    title: state.request.title,
    ticket: state.request.ticket,
    state: shown,
    submittedBy: state.submittedBy,
    submittedAt: iso(state.submittedAt),
    endedAt: state.endedAt === undefined ? undefined : iso(state.endedAt),
    request: state.request,
    plan: state.plan,
    difference: state.difference,
    progress: stepsOf(state).map((step) => progressOf(step, runOf(state, step.id))),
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

function inWords(time: number): string {
  return `${iso(time).slice(0, 19).replace('T', ' ')} UTC`;
}

function progressOf(step: Step, run: Run): Progress {
  return {
    step: step.id,
    status: statusOf(step, run),
    note: run.note,
    found: run.touched ? (run.found ?? step.before) : undefined,
    outputs: run.outputs,
    updatedAt: run.since > 0 ? iso(run.since) : undefined,
  };
}

function statusOf(step: Step, run: Run): Progress['status'] {
  const isUndo = run.direction === 'undo';
  switch (run.status) {
    case 'pending':
      return isUndo ? (run.landed ? 'done' : 'failed') : 'pending';
    case 'done':
      return isUndo ? 'undone' : 'done';
    case 'failed':
      return isUndo ? 'undo-failed' : 'failed';
    case 'skipped':
    case 'kept':
      return run.status;
    default:
      if (isQueued(run) || (step.action === 'gate' && run.lastReading)) return 'waiting';
      return isUndo ? 'undoing' : 'running';
  }
}

function waitingFor(state: ChangeState): string | undefined {
  if (state.stopped)
    return 'Stopping. The writes that have been sent are followed to their end first.';
  switch (state.stage) {
    case 'locking':
      return state.locks.behind?.length
        ? `Waiting for locks, behind ${state.locks.behind.join(', ')}.`
        : undefined;
    case 'scheduled':
      return `The cutover waits for its window, which opens at ${inWords(state.plan?.window?.opensAt ?? 0)}.`;
    case 'soaking':
      return `Soaking until ${inWords(soakEnd(state))}. Health is then read again, and cleanup goes ahead.`;
    case 'awaiting-confirmation':
      return 'What remains cannot be undone, so it waits for a confirmation.';
    case 'reviewing':
      return 'Looking at the network again before going on.';
    case 'rolling-back': {
      const queued = holdingUpRollback(state);
      return (
        queued &&
        `The rollback waits for a decision on "${queued.summary}". If it has been made and the vendor does not show it, run \`netsaga resolve ${state.id} fixed\`.`
      );
    }
    case 'ending':
      return state.endedAt === undefined
        ? 'Ending. A write that may yet land must settle first.'
        : undefined;
    default:
      return undefined;
  }
}

function attentionOf(state: ChangeState): Attention {
  const failures = stepsWhere(state, (run) => run.status === 'failed').map((step) =>
    failureOf(state, step),
  );
  const reasons = [
    state.cause ?? [],
    failures,
    Object.values(state.unreadable),
    state.stopped ?? [],
  ].flat();
  return {
    reasons: [...new Set(reasons)],
    waysOut: waysOut(state).map((resolution) => ({
      resolution,
      effect: effectOf(state, resolution),
    })),
  };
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
    ? ` It costs ${price.amount.toFixed(2)} ${price.currency} a month.`
    : ' It is billed monthly, at a price that could not be read.';
}
