/** A plan at a glance: its size, its cost, its times and who must approve it. */
import { formatDuration, formatSpan } from '../duration.ts';
import { formatPrice, formatTime } from '../format.ts';
import { groupBy } from '../group-by.ts';
import type { Plan, Rules } from '../plan.ts';
import type { Cost } from '../step.ts';

/** A fact with no name continues the one above. */
type Fact = [name: string, value: string];

export const COST_NAMES: Record<Cost['kind'], string> = {
  monthly: 'monthly',
  fee: 'fee',
  rollback: 'if undone',
};

/** One fact, or none if there is nothing to say. */
export function fact(name: string, value: string | false | undefined): Fact[] {
  return value ? [[name, value]] : [];
}

export function factsOf(plan: Omit<Plan, 'timing' | 'pins'>): Fact[] {
  const { steps, window, estimate, lastSafeStart, confirmWithinMs, soakMs, rules } = plan;
  const touching = steps.filter(({ traffic }) => traffic).length;
  const irreversible = steps.filter(({ reversibility }) => reversibility === 'irreversible').length;
  return [
    ['Steps', `${steps.length} in all, ${touching} touching traffic, ${irreversible} irreversible`],
    ...costRows(steps.flatMap(({ costs }) => costs ?? [])),
    ...fact('Window', window && `${formatTime(window.opensAt)} to ${formatTime(window.closesAt)}`),
    ...fact(
      'Estimate',
      estimate &&
        `cutover up to ${formatSpan(estimate.cutoverMs)}, rollback up to ${formatSpan(estimate.rollbackMs)}`,
    ),
    ...fact('Last safe start', lastSafeStart !== undefined && formatTime(lastSafeStart)),
    ...fact(
      'Confirm within',
      confirmWithinMs !== undefined &&
        `${formatDuration(confirmWithinMs)}, or the cutover undoes itself`,
    ),
    ...fact('Soak', soakMs !== undefined && `${formatDuration(soakMs)}, then cleanup goes ahead`),
    ...fact('Approvers', rules && describeRules(rules)),
    ['Digest', plan.digest],
  ];
}

function describeRules({ approvers, because, approvalLastsMs }: Rules): string {
  const names = because.map((name) => `"${name}"`).join(', ');
  if (approvers === 0) return `none, as the standard change ${names}`;
  const lasts = approvalLastsMs ? `; an approval lasts ${formatDuration(approvalLastsMs)}` : '';
  return `${approvers}${names && `, by policy ${names}`}${lasts}`;
}

function costRows(costs: Cost[]): Fact[] {
  const { monthly = [], fee, rollback } = Object.fromEntries(groupBy(costs, ({ kind }) => kind));
  // Monthly prices are listed and never added up, since one may replace another.
  const prices = groupBy(monthly, ({ price, label }) => `${formatPrice(price)} (${label})`);
  return [
    ...[...prices].map(([price, alike], index): Fact => [
      index === 0 ? 'Monthly' : '',
      alike.length > 1 ? `${alike.length} × ${price}` : price,
    ]),
    ...fact('Fees', fee && total(fee)),
    ...fact('A rollback', rollback && total(rollback)),
  ];
}

/** One sum for each currency. A price that could not be read is never counted as nothing. */
export function total(costs: Cost[]): string {
  const prices = costs.flatMap(({ price }) => price ?? []);
  const sums = [...groupBy(prices, ({ currency }) => currency)].map(([currency, alike]) =>
    formatPrice({ currency, amount: alike.reduce((sum, { amount }) => sum + amount, 0) }),
  );
  return [...sums, ...(prices.length < costs.length ? ['unknown'] : [])].join(' + ');
}
