/** Puts steps in order, and adds the waits that the engine's rules ask of every provider. */
import { PHASES } from '../phase.ts';
import { sourcesOf } from '../references.ts';
import type { Need, Step } from '../step.ts';

export type Ordered = { steps: Step[] } | { cycle: Step[] };

export function orderSteps(planned: Step[]): Ordered {
  const sorted = sort(chainFacts(awaitOutputs(planned)));
  if ('cycle' in sorted) return sorted;
  // Both passes only make a step wait for an earlier one, so neither can close a cycle.
  return { steps: leadWithCanaries(holdIrreversible(sorted.steps)) };
}

export function withNeeds(step: Step, needs: Need[]): Step {
  const known = new Set(step.needs.map((need) => need.step));
  return { ...step, needs: [...step.needs, ...needs.filter((need) => !known.has(need.step))] };
}

export function factOf(step: Pick<Step, 'account' | 'fact'>): string {
  return `${step.account}/${step.fact}`;
}

/** An earlier phase has finished anyway, so only other sources need saying. */
function awaitOutputs(steps: Step[]): Step[] {
  const why = 'it uses what that step produces';
  const phases = new Map(steps.map(({ id, phase }) => [id, PHASES.indexOf(phase)]));
  return steps.map((step) => {
    const sources = [...new Set(sourcesOf([step.subject, step.before, step.after]))];
    const pending = sources.filter(
      (id) => (phases.get(id) ?? Infinity) >= PHASES.indexOf(step.phase),
    );
    return withNeeds(
      step,
      pending.map((id) => ({ step: id, why })),
    );
  });
}

function chainFacts(steps: Step[]): Step[] {
  const latest = new Map<string, string>();
  return steps.map((step) => {
    const key = `${step.phase}/${factOf(step)}`;
    const previous = latest.get(key);
    latest.set(key, step.id);
    return previous
      ? withNeeds(step, [{ step: previous, why: 'it changes the same thing' }])
      : step;
  });
}

/** By phase and by need, irreversible steps as late as they can be, and otherwise as planned. */
function sort(steps: Step[]): Ordered {
  const placed = new Map<string, Step>();
  const isReady = (step: Step): boolean => step.needs.every((need) => placed.has(need.step));
  for (const phase of PHASES) {
    const own = steps.filter((step) => step.phase === phase);
    const waiting = [...own.filter(isReversible), ...own.filter((step) => !isReversible(step))];
    while (waiting.length > 0) {
      const next = waiting.find(isReady);
      if (!next) return { cycle: findCycle(waiting) };
      placed.set(next.id, next);
      waiting.splice(waiting.indexOf(next), 1);
    }
  }
  return { steps: [...placed.values()] };
}

/** Follows needs among steps that cannot start, until one repeats or leads to a later phase. */
function findCycle(stuck: Step[]): Step[] {
  const path: Step[] = [];
  let step = stuck[0];
  while (step && !path.includes(step)) {
    path.push(step);
    const needs = new Set(step.needs.map((need) => need.step));
    step = stuck.find((other) => needs.has(other.id));
  }
  return step ? path.slice(path.indexOf(step)) : path.slice(-1);
}

function isReversible(step: Step): boolean {
  return step.reversibility !== 'irreversible';
}

function holdIrreversible(steps: Step[]): Step[] {
  const why = 'whatever can be undone comes first';
  // The reversible steps that no other one waits for. Waiting for these is waiting for all.
  const ends = new Map<string, Step>();
  return steps.map((step) => {
    if (isReversible(step)) {
      for (const need of step.needs) ends.delete(need.step);
      ends.set(step.id, step);
      return step;
    }
    const own = [...ends.values()].filter((end) => end.phase === step.phase);
    return withNeeds(
      step,
      own.map((end) => ({ step: end.id, why })),
    );
  });
}

function leadWithCanaries(steps: Step[]): Step[] {
  const why = 'it goes first, as a canary';
  const canaries = new Map<string, string>();
  return steps.map((step) => {
    if (step.group === undefined) return step;
    const key = `${step.phase}/${step.account}/${step.group}`;
    const canary = canaries.get(key);
    if (canary) return withNeeds(step, [{ step: canary, why, canary: true }]);
    canaries.set(key, step.id);
    return step;
  });
}
