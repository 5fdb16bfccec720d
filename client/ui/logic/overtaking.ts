/** An answer to one question must not be taken for the answer to the next. */
import type { Change } from '../../../model/change.ts';
import type { Plan } from '../../../model/plan.ts';
import { hasWritten } from './items.ts';
import type { Verb } from './permission.ts';

const NEW_PLAN = 'The plan has changed since you opened this. Close it, and read the new plan.';
const MOVED_ON = 'The change has moved on since you opened this. Close it, and look again.';

/** Beside the plan, what the answer to each question rests on. */
const GROUNDS: Partial<Record<Verb, (change: Change, step?: string) => unknown>> = {
  confirm: ({ confirmBy }) => confirmBy,
  cancel: hasWritten,
  // A change can stop twice in the same words, and a second retry may order again.
  resolve: ({ attention, timeline }) => [attention, timeline.findLast(({ by }) => by)],
  acknowledge: ({ progress }, step) => progress.find((each) => each.step === step),
};
const ABOUT_THE_PLAN: Verb[] = ['approve', 'reject', 'confirm'];

/** Rescheduling keeps the digest, so that alone does not say what a person has read. */
export function editionOf(plan: Plan | null): string {
  return [plan?.digest, plan?.window?.opensAt, plan?.window?.closesAt].join(' ');
}

export function canBeOvertaken(verb: Verb): boolean {
  return ABOUT_THE_PLAN.includes(verb) || verb in GROUNDS;
}

export function overtaking(
  { verb, step }: { verb: Verb; step?: string },
  seen: Change,
  now: Change,
): string | undefined {
  if (ABOUT_THE_PLAN.includes(verb) && editionOf(seen.plan) !== editionOf(now.plan)) {
    return NEW_PLAN;
  }
  const groundsOf = (change: Change): string => JSON.stringify([GROUNDS[verb]?.(change, step)]);
  return groundsOf(seen) === groundsOf(now) ? undefined : MOVED_ON;
}
