/** What `http.set` and `command` share: a fact that is one value, which a change may set in turns. */
import { z } from 'zod';
import { PHASES, type Phase } from '../../../model/phase.ts';
import type { Draft, StepSpec } from '../../../model/planning/draft.ts';
import type { Reading } from '../../../model/work.ts';

/** A value in one spelling, so that equal values have equal text. Null where there is none. */
export const valueSchema = z.string().nullable();
export type Value = z.infer<typeof valueSchema>;

const STEP = 'set';

/** One operation's wish for one fact. */
export interface Setting {
  draft: Draft<{ phase?: Phase }>;
  fact: string;
  /** The fact, for people. */
  label: string;
  read(): Promise<Value>;
  /** Given what the fact will hold by then. Undefined once it has added a blocker. */
  wanted(before: Value): Value | undefined;
  describe(
    before: Value,
    after: Value,
  ): Pick<StepSpec, 'kind' | 'summary' | 'subject' | 'locks' | 'reversibility' | 'instructions'>;
}

export function phaseOf({ operation }: Draft<{ phase?: Phase }>): Phase {
  return operation.phase ?? 'cutover';
}

export function shown(value: Value): string {
  return value ?? 'absent';
}

export function readingOf(
  seen: Value,
  { before, after }: Record<'before' | 'after', Value>,
): Reading {
  if (seen === after) return { position: 'after' };
  return { position: seen === before ? 'before' : 'else', detail: `It is ${shown(seen)}.` };
}

/** The settings come in the order that they run within a phase. */
export async function planSettings(settings: Setting[]): Promise<void> {
  const rank = ({ draft }: Setting): number => PHASES.indexOf(phaseOf(draft));
  const chains = new Map<string, Setting[]>();
  for (const setting of settings.toSorted((a, b) => rank(a) - rank(b))) {
    chains.set(setting.fact, [...(chains.get(setting.fact) ?? []), setting]);
  }
  await Promise.all([...chains.values()].map(planChain));
}

/** Each link is planned against what the one before it leaves. */
async function planChain(chain: Setting[]): Promise<void> {
  let before = await startOf(chain);
  let previous: Setting | undefined;
  let lastStep: string | undefined;
  for (const setting of chain) {
    const { draft, fact, label } = setting;
    const after = before === undefined ? undefined : setting.wanted(before);
    if (before === undefined || after === undefined) return;
    if (after === before && lastStep) {
      // Whatever waits for this operation counts on the value being there.
      const needs = [{ step: lastStep, why: 'that step sets the same value' }];
      draft.milestone('same', phaseOf(draft), `${label} is ${shown(after)}`, needs);
    } else if (after === before) {
      draft.inform(`${label} needs no step: it is ${shown(after)} already.`);
    } else if (previous && isUnordered(previous.draft, draft)) {
      draft.block(
        `Operation ${previous.draft.index + 1} gives ${label} another value, and nothing says which goes first.`,
        'Give that one an `id`, and this one `after`.',
      );
    } else {
      lastStep = draft.add({
        ...setting.describe(before, after),
        id: STEP,
        phase: phaseOf(draft),
        fact,
        before,
        after,
        needs: lastStep ? [{ step: lastStep, why: 'it starts from what that step leaves' }] : [],
        // Routers lock their configuration, and turn a second writer away.
        lanes: ['writes'],
      });
      // Values in a stated order do not contradict each other.
      draft.wants.delete(fact);
    }
    before = after;
    previous = setting;
  }
}

/**
 * Until a link has begun this is read afresh, so that someone else's edit shows as a different plan
 * before the cutover and not as a conflict inside it. After that, a read would see our own work.
 */
async function startOf(chain: Setting[]): Promise<Value | undefined> {
  const [begun] = chain.flatMap(({ draft }) =>
    draft.begun.filter(({ id }) => id === draft.idOf(STEP)),
  );
  return begun ? valueSchema.parse(begun.before) : chain[0]?.read();
}

function isUnordered(a: Setting['draft'], b: Setting['draft']): boolean {
  return !a.service && !b.service && phaseOf(a) === phaseOf(b) && a.depth === b.depth;
}
