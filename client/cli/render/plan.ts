import { formatDuration } from '../../../model/duration.ts';
import type { Difference, Plan } from '../../../model/plan.ts';
import type { Cost } from '../../../model/step.ts';
import { bold, count, dim, green, paragraphs, red, section, table, yellow } from '../text.ts';
import type { Line, Span } from '../text.ts';
import { formatPrice, formatTime, groupBy } from './format.ts';
import { renderSteps } from './steps.ts';

export function renderPlan(plan: Plan): Line[] {
  if (plan.blockers.length > 0) return paragraphs(renderNotes(plan), renderBlockers(plan));
  if (plan.steps.length === 0) {
    return paragraphs(renderNotes(plan), [
      green('Nothing to do: the network is already as asked.'),
    ]);
  }
  return paragraphs(renderSteps(plan), renderNotes(plan), renderSummary(plan));
}

export function renderBlockers(plan: Plan): Line[] {
  const { blockers } = plan;
  return section(
    red(`This plan cannot run: ${count(blockers.length, 'blocker')}`),
    blockers.flatMap(({ operation, problem, advice }) => [
      [red('✗ '), origin(operation, plan), problem],
      ...(advice ? [`  ${advice}`] : []),
    ]),
  );
}

export function renderDifference({ added, removed, changed }: Difference): Line[] {
  return section(yellow('The plan has changed since it was approved'), [
    ...added.map((summary) => green(`+ ${summary}`)),
    ...removed.map((summary) => red(`- ${summary}`)),
    ...changed.flatMap(({ was, now }) => [
      yellow(`~ ${now}`),
      dim(was === now ? '  its details differ' : `  was: ${was}`),
    ]),
  ]);
}

function renderNotes(plan: Plan): Line[] {
  const listed = (level: string, mark: Span): Line[] =>
    plan.notes
      .filter((note) => note.level === level)
      .map(({ operation, text }) => [mark, origin(operation, plan), text]);
  return paragraphs(
    section(bold('Notes'), listed('info', '- ')),
    section(bold('Warnings'), listed('warning', yellow('! '))),
  );
}

/** Which operation a remark is about, where there is more than one. */
function origin(operation: number | undefined, { pins }: Plan): Span {
  return operation !== undefined && pins.length > 1 ? dim(`operations[${operation}]: `) : '';
}

function renderSummary({ steps, window, soakMs, digest }: Plan): Line[] {
  const touching = steps.filter(({ traffic }) => traffic).length;
  const irreversible = steps.filter(({ reversibility }) => reversibility === 'irreversible').length;
  const rows = [
    ['Steps', `${steps.length} in all, ${touching} touching traffic, ${irreversible} irreversible`],
    ...costRows(steps.flatMap(({ costs }) => costs ?? [])),
    ...(window
      ? [['Window', `${formatTime(window.opensAt)} to ${formatTime(window.closesAt)}`]]
      : []),
    ...(soakMs === undefined
      ? []
      : [['Soak', `${formatDuration(soakMs)}, then cleanup goes ahead`]]),
    ['Digest', digest],
  ];
  return table(rows.map(([name = '', value = '']) => [bold(name), value]));
}

function costRows(costs: Cost[]): string[][] {
  const { monthly = [], fee, rollback } = Object.fromEntries(groupBy(costs, ({ kind }) => kind));
  // Monthly prices are listed and never added up, since one may replace another.
  const prices = groupBy(monthly, ({ price, label }) => `${formatPrice(price)} (${label})`);
  return [
    ...[...prices].map(([price, alike], index) => [
      index === 0 ? 'Monthly' : '',
      alike.length > 1 ? `${alike.length} × ${price}` : price,
    ]),
    ...(fee ? [['Fees', total(fee)]] : []),
    ...(rollback ? [['A rollback', total(rollback)]] : []),
  ];
}

/** One sum for each currency. A price that could not be read is never counted as nothing. */
function total(costs: Cost[]): string {
  const prices = costs.flatMap(({ price }) => price ?? []);
  const sums = [...groupBy(prices, ({ currency }) => currency)].map(([currency, alike]) =>
    formatPrice({ currency, amount: alike.reduce((sum, { amount }) => sum + amount, 0) }),
  );
  return [...sums, ...(prices.length < costs.length ? ['unknown'] : [])].join(' + ');
}
