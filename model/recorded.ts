/** Reading a change's record: its steps, as they turned out. */
import type { Change, Progress } from './change.ts';
import { isObject, type JsonObject } from './json.ts';
import { fillIn, resolve } from './references.ts';
import type { Step } from './step.ts';

export interface Recorded {
  /** With its references filled in, and `before` as it was really found. */
  step: Step;
  progress: Progress;
  outputs?: JsonObject;
}

export function recordedSteps({ plan, progress: all }: Change): Recorded[] {
  const byId = new Map(all.map((progress) => [progress.step, progress]));
  const outputsOf = (id: string): JsonObject | undefined => {
    const outputs = byId.get(id)?.outputs;
    return isObject(outputs) ? outputs : undefined;
  };
  return (plan?.steps ?? []).map((planned) => {
    const progress = byId.get(planned.id) ?? { step: planned.id, status: 'pending' };
    const { instructions } = planned;
    const step = {
      ...planned,
      instructions: instructions && {
        do: fillIn(instructions.do, outputsOf),
        undo: instructions.undo && fillIn(instructions.undo, outputsOf),
      },
      subject: resolve(planned.subject, outputsOf),
      before: resolve(progress.found ?? planned.before, outputsOf),
      after: resolve(planned.after, outputsOf),
    };
    return { step, progress, outputs: outputsOf(planned.id) };
  });
}
