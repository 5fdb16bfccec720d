import type { Step } from '../../model/step.ts';

export type Group = [Step, ...Step[]];

export function groupBy(steps: Step[], keyOf: (step: Step) => unknown): Group[] {
  const groups = new Map<unknown, Group>();
  for (const step of steps) {
    const group = groups.get(keyOf(step));
    if (group) group.push(step);
    else groups.set(keyOf(step), [step]);
  }
  return [...groups.values()];
}
