/** What a plan will touch and cost, at a glance. */
import type { ReactNode } from 'react';
import { formatSpan } from '../../../model/duration.ts';
import { durationOf } from '../../../model/estimate.ts';
import { formatPrice } from '../../../model/format.ts';
import { groupBy } from '../../../model/group-by.ts';
import type { Plan } from '../../../model/plan.ts';
import { total } from '../../../model/report/facts.ts';
import type { Cost, Step } from '../../../model/step.ts';
import { some } from '../logic/words.ts';

const MOST_EFFECTS = 2;

type Tile = [name: string, value: string, ...notes: string[]];

export function Impact({ plan }: { plan: Plan }): ReactNode {
  if (plan.steps.length === 0) return null;
  const costs = groupBy(
    plan.steps.flatMap((step) => step.costs ?? []),
    ({ kind }) => kind,
  );
  const tiles = [
    services(plan),
    interruption(plan),
    monthly(costs.get('monthly')),
    fees(costs.get('fee'), costs.get('rollback')),
  ];
  return (
    <section className="card impact" aria-label="Impact">
      <dl>
        {tiles.map(([name, value, ...notes]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="figure">{value}</dd>
            {notes.map((note) => (
              <dd key={note}>{note}</dd>
            ))}
          </div>
        ))}
      </dl>
    </section>
  );
}

/** Nobody can say what a person's own step does to traffic. */
function isUnforeseeable({ action, phase, traffic }: Step): boolean {
  return action === 'manual' && phase === 'cutover' && !traffic;
}

function services({ steps }: Plan): Tile {
  const names = new Map(
    steps.flatMap(({ service }) => (service ? [[service.id, service.name]] : [])),
  );
  if (names.size > 0) return ['Services touched', String(names.size), some([...names.values()])];
  const touching = steps.filter(({ traffic }) => traffic).length;
  const accounts = [...new Set(steps.flatMap(({ account }) => account || []))];
  const where = accounts.length > 0 ? [`Account: ${some(accounts)}`] : [];
  const byHand = steps.filter(isUnforeseeable).length;
  return byHand > 0
    ? [
        'Steps that may touch traffic',
        `${touching + byHand} of ${steps.length}`,
        `${byHand} by hand`,
        ...where,
      ]
    : ['Steps that touch traffic', `${touching} of ${steps.length}`, ...where];
}

function interruption({ steps, timing, estimate }: Plan): Tile {
  const name = 'Expected interruption';
  const whole = estimate ? [`The whole cutover takes up to ${formatSpan(estimate.cutoverMs)}`] : [];
  const touching = steps.filter(({ traffic }) => traffic);
  if (touching.length === 0) {
    return [name, steps.some(isUnforeseeable) ? 'Not known' : 'None planned', ...whole];
  }
  const longest = formatSpan(Math.max(...touching.map((step) => durationOf(step, timing))));
  if (steps.some(({ service }) => service)) return [name, `Up to ${longest} each`, ...whole];
  // Where no service moves, the effect may be meant to last, so the step's own words say it.
  const effects = [...new Set(touching.flatMap(({ traffic }) => traffic ?? []))];
  const rest =
    effects.length > MOST_EFFECTS
      ? [`And ${effects.length - MOST_EFFECTS} more, in the steps`]
      : [];
  return [
    'Effect on traffic',
    `Within ${longest} of each step`,
    ...effects.slice(0, MOST_EFFECTS),
    ...rest,
  ];
}

/** Monthly prices are never added up, since one may replace another. */
function monthly(costs: Cost[] = []): Tile {
  const name = 'Monthly cost';
  const kinds = [
    ...groupBy(costs, ({ label, price }) => `${label} ${formatPrice(price)}`).values(),
  ];
  const [first, ...others] = kinds.map(([cost, ...alike]) => {
    const times = alike.length > 0 ? `${alike.length + 1} × ` : '';
    return { label: cost.label, price: times + formatPrice(cost.price) };
  });
  if (!first) return [name, 'None listed'];
  return [
    name,
    first.price,
    first.label,
    ...others.map(({ label, price }) => `${label}: ${price}`),
  ];
}

function fees(once: Cost[] = [], undoing: Cost[] = []): Tile {
  const labels = [...new Set(once.map(({ label }) => label))];
  const back = undoing.length > 0 ? [`A rollback may cost ${total(undoing)}`] : [];
  return ['Fees', once.length > 0 ? total(once) : 'None listed', ...labels, ...back];
}
