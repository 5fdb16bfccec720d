import type { Change } from '../../../model/change.ts';
import { isFinal } from '../../../model/states.ts';
import type { Resolution } from '../../../model/states.ts';
import type { Decision } from '../../sdk/index.ts';
import { connect } from '../connect.ts';
import { EXIT, UserError } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { ask, hasTerminal } from '../prompt.ts';
import { renderNext, renderObstacles, renderOutcome } from '../render/change.ts';
import { bold, paragraphs, section } from '../text.ts';

export type DecisionOptions = OutputOptions & Decision;

export async function reject(id: string, options: DecisionOptions): Promise<number> {
  const netsaga = await connect();
  return reportDecision(await netsaga.reject(id, options), options);
}

export async function confirm(id: string, options: DecisionOptions): Promise<number> {
  const netsaga = await connect();
  return reportDecision(await netsaga.confirm(id, options), options);
}

export async function cancel(id: string, options: DecisionOptions): Promise<number> {
  const netsaga = await connect();
  return reportDecision(await netsaga.cancel(id, options), options);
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
