import { groupBy } from '../../model/group-by.ts';
import type { Step } from '../../model/step.ts';

export type Group = [Step, ...Step[]];

export function groupsOf(steps: Step[], keyOf: (step: Step) => unknown): Group[] {
  return [...groupBy(steps, keyOf).values()];
}
