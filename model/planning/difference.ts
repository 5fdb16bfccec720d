import { canonical, type Json } from '../json.ts';
import type { Difference } from '../plan.ts';
import { resolve, type OutputsOf } from '../references.ts';
import type { Step } from '../step.ts';

/** What a step does to the network. Wording and prices may change without a new approval. */
export function essenceOf(step: Step): Json {
  const { account, kind, phase, action, subject, before, after, reversibility } = step;
  return { account, kind, phase, action, subject, before, after, reversibility };
}

/** Undefined when both lists do the same things. */
export function differenceBetween(
  approved: Step[],
  fresh: Step[],
  outputsOf: OutputsOf,
): Difference | undefined {
  const byId = (steps: Step[]): Map<string, Step> =>
    new Map(steps.filter((step) => step.action !== 'milestone').map((step) => [step.id, step]));
  const effectOf = (step: Step): string => canonical(resolve(essenceOf(step), outputsOf));
  const was = byId(approved);
  const now = byId(fresh);

  const difference: Difference = { added: [], removed: [], changed: [] };
  for (const [id, step] of now) {
    const old = was.get(id);
    if (!old) difference.added.push(step.summary);
    else if (effectOf(old) !== effectOf(step)) {
      difference.changed.push({ was: old.summary, now: step.summary });
    }
  }
  for (const [id, step] of was) if (!now.has(id)) difference.removed.push(step.summary);
  const { added, removed, changed } = difference;
  return added.length + removed.length + changed.length > 0 ? difference : undefined;
}
