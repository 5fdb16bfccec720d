import type { Change } from '../../../model/change.ts';
import { formatRanges } from '../../../model/format.ts';
import { isFinal } from '../../../model/states.ts';
import type { Resolution } from '../../../model/states.ts';
import type { Decision } from '../../sdk/index.ts';
import { connect } from '../connect.ts';
import { EXIT, UserError } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { ask, hasTerminal } from '../prompt.ts';
import { renderObstacles, renderOutcome } from '../render/change.ts';
import { renderNext } from '../render/next.ts';
import { askedSteps } from '../render/progress.ts';
import { bold, paragraphs, section } from '../text.ts';
import { windowFrom, type WindowFlags } from '../window.ts';

export type DecisionOptions = OutputOptions & Decision;
type Justified = OutputOptions & Required<Decision>;

/** The commands that need nothing but a change's id. */
export type Plain = 'reject' | 'confirm' | 'cancel' | 'pause' | 'resume' | 'rollback';

export function decide(type: Plain): (id: string, options: DecisionOptions) => Promise<number> {
  return async (id, options) => {
    const netsaga = await connect();
    return reportDecision(await netsaga[type](id, options), options);
  };
}

export async function reschedule(
  id: string,
  options: DecisionOptions & WindowFlags,
): Promise<number> {
  const window = windowFrom(options);
  const netsaga = await connect();
  return reportDecision(await netsaga.reschedule(id, window, options), options);
}

export async function acknowledge(
  id: string,
  typed: string | undefined,
  options: DecisionOptions & { failed?: boolean },
): Promise<number> {
  const netsaga = await connect();
  // People know a step by its number, and scripts by its id.
  const isNumber = typed !== undefined && /^\d+$/.test(typed);
  const step = isNumber ? idOfStep(await netsaga.get(id), Number(typed)) : typed;
  return reportDecision(await netsaga.acknowledge(id, { ...options, step }), options);
}

function idOfStep(change: Change, wanted: number): string {
  const asked = askedSteps(change);
  const found = asked.find(({ number }) => number === wanted);
  if (found) return found.step.id;
  const waiting = formatRanges(asked.map(({ number }) => number)) || 'none';
  throw new UserError(
    `Step ${wanted} of ${change.id} is not waiting for an acknowledgement. Those that are: ${waiting}.`,
  );
}

export async function overrideFreeze(id: string, options: Justified): Promise<number> {
  const netsaga = await connect();
  return reportDecision(await netsaga.overrideFreeze(id, options), options);
}

export async function handLocks(id: string, options: Justified & { to: string }): Promise<number> {
  const netsaga = await connect();
  return reportDecision(await netsaga.handLocks(id, options), options);
}

export async function resolve(
  id: string,
  resolution: Resolution,
  options: DecisionOptions,
): Promise<number> {
  const netsaga = await connect();
  const reason = options.reason ?? (await askWhy(id));
  return reportDecision(await netsaga.resolve(id, resolution, { reason }), options);
}

async function askWhy(id: string): Promise<string | undefined> {
  if (!hasTerminal()) return undefined;
  const answer = await ask('Why? It goes on the record: ');
  if (answer === undefined) throw new UserError(`${id} was left as it is.`);
  return answer.trim() || undefined;
}

export function reportDecision(change: Change, options: OutputOptions): number {
  const underWay = !isFinal(change.state) && renderNext(change).length === 0;
  report(options, change, () =>
    paragraphs(
      renderObstacles(change),
      renderOutcome(change),
      section(bold('Next'), underWay ? [`netsaga watch ${change.id}`] : []),
    ),
  );
  return EXIT.success;
}
