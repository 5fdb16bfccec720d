/** The opposite of a change that has ended, from the values that it recorded. */
import type { Phase } from '../phase.ts';
import type { Recorded } from '../recorded.ts';
import type { Need, Step } from '../step.ts';
import { milestone, type StepSpec } from './draft.ts';

const OPPOSITE_PHASE: Record<Phase, Phase> = {
  prepare: 'cleanup',
  cutover: 'cutover',
  cleanup: 'prepare',
};

/** It was written and not undone. A step that was already so is not ours to reverse. */
export function isInPlace({ step, progress }: Recorded): boolean {
  return step.action !== 'gate' && progress.found !== undefined && progress.status !== 'undone';
}

/** Why each step that is in place cannot come back, as far as the record alone tells. */
export function whatStays(recorded: Recorded[]): Map<string, string> {
  const stays = new Map<string, string>();
  const beneath = new Map<string, Step>();
  const inPlace = new Map(recorded.filter(isInPlace).map(({ step }) => [step.id, step]));
  for (const each of recorded.toReversed()) {
    const { step } = each;
    const isFinal = isInPlace(each) && step.reversibility === 'irreversible';
    const above = isFinal ? step : beneath.get(step.id);
    const isOwn = above?.operation === step.operation && above.phase === step.phase;
    if (isOwn) for (const need of step.needs) beneath.set(need.step, above);
    if (!isInPlace(each)) continue;

    const closer = inPlace.get(step.finalAfter ?? '');
    if (isFinal) stays.set(step.id, 'it is irreversible');
    else if (closer) stays.set(step.id, `"${closer.summary}" has closed the way back`);
    else if (isOwn) stays.set(step.id, `"${above.summary}" rests on it`);
    else if (step.action === 'purchase')
      stays.set(step.id, 'what was bought is given up only by an operation that says so');
    else if (step.action === 'manual' && !step.instructions?.undo)
      stays.set(step.id, 'it has no undo instructions');
  }
  return stays;
}

/**
 * Traffic that cannot move back may rest on the rest of the change, such as on a patch made by hand.
 * So what was prepared stays with it, as does each operation that `after` ties to its own.
 */
export function whatItRestsOn(
  recorded: Recorded[],
  stays: ReadonlyMap<string, string>,
  predecessors: number[][],
): Map<string, string> {
  const inPlace = recorded.filter(isInPlace).map(({ step }) => step);
  const stuck = inPlace.filter(
    ({ id, phase, action, reversibility }) =>
      stays.has(id) &&
      phase === 'cutover' &&
      (action !== 'manual' || reversibility === 'irreversible'),
  );
  if (!stuck[0]) return new Map();
  const tied = new Set(stuck.map(({ operation }) => operation));
  // A set's loop also visits what is added on the way.
  for (const operation of tied) {
    predecessors.forEach((earlier, index) => {
      if (index === operation) for (const each of earlier) tied.add(each);
      if (earlier.includes(operation)) tied.add(index);
    });
  }
  const reason = 'the part of the cutover that stays may rest on it';
  const resting = inPlace.filter(
    ({ id, phase, operation }) => !stays.has(id) && (phase === 'prepare' || tied.has(operation)),
  );
  return new Map(resting.map(({ id }) => [id, reason]));
}

export function oppositeOf(change: string, { step, outputs }: Recorded): StepSpec {
  const { account, kind, action, fact, subject, locks, lanes, writeBatch, group, verify } = step;
  const { service, instructions, traffic, takesMs } = step;
  return {
    ...{ account, kind, action, fact, subject, locks, lanes, writeBatch, group, verify },
    ...{ traffic, takesMs },
    id: step.id,
    phase: OPPOSITE_PHASE[step.phase],
    summary: `Undo "${step.summary}"`,
    before: step.after,
    after: step.before,
    batch: `undo/${step.batch ?? step.id}`,
    // The opposite of an opposite is the step itself.
    reverses: step.reverses ? undefined : { change, step: step.id, outputs },
    instructions: instructions?.undo ? { do: instructions.undo, undo: instructions.do } : undefined,
    service: service && {
      ...service,
      ...{ from: service.to, to: service.from, vlan: service.newVlan, newVlan: service.vlan },
    },
  };
}

/** The opposites in the order that they run, each waiting for those of the steps that waited for it. */
export function inReverseOrder(
  steps: Step[],
  opposites: Map<string, StepSpec>,
  idOf: (id: string) => string,
): StepSpec[] {
  const phases = new Map(steps.map(({ id, phase }) => [id, phase]));
  const waitsFor = new Map<string, Set<string>>();
  return steps.toReversed().flatMap((step) => {
    const awaited = [...(waitsFor.get(step.id) ?? [])];
    const needs: Need[] = awaited.map((id) => ({ step: idOf(id), why: 'it came after this' }));
    const spec =
      step.action === 'milestone' && needs.length > 0
        ? milestone(step.id, OPPOSITE_PHASE[step.phase], `Back to "${step.summary}"`, needs)
        : opposites.get(step.id);
    // A step that is left out passes on what it would have waited for.
    const passed = spec ? [step.id] : awaited;
    for (const need of step.needs) {
      if (need.canary || phases.get(need.step) !== step.phase) continue;
      waitsFor.set(need.step, new Set([...(waitsFor.get(need.step) ?? []), ...passed]));
    }
    return spec ? { ...spec, needs } : [];
  });
}
