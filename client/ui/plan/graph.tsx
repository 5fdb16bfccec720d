/** One phase as a graph. Every box is one size, so nothing has to be measured. */
import { OctagonAlert } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { Plan } from '../../../model/plan.ts';
import { titleOf, type Fold } from '../logic/fold.ts';
import { isBehind, statusOfAll } from '../logic/items.ts';
import { layOut, type Cell } from '../logic/layout.ts';
import { Glyph, STATUS_LOOKS } from '../parts/states.tsx';
import { Tags } from './step.tsx';

const BOX = { width: 196, height: 106 };
const GAP = { x: 32, y: 16 };
const MARGIN = 18;
/** Room above the boxes for the label of the point of no return. */
const LABEL = 26;

interface Props {
  folds: Fold[];
  plan: Plan;
  selected?: string;
  onSelect: (id?: string) => void;
}

export function Graph({ folds, plan, selected, onSelect }: Props): ReactNode {
  const { cells, edges, columns, rows, noReturn } = useMemo(
    () => layOut(folds, plan.pointOfNoReturn),
    [folds, plan.pointOfNoReturn],
  );
  const inset = MARGIN + (noReturn === 0 ? GAP.x / 2 : 0);
  const left = (column: number): number => inset + column * (BOX.width + GAP.x);
  const top = (row: number): number =>
    MARGIN + (noReturn === undefined ? 0 : LABEL) + row * (BOX.height + GAP.y);
  const size = { width: left(columns) - GAP.x + MARGIN, height: top(rows) - GAP.y + MARGIN };

  /** A line that passes a column runs between the rows, so that it never seems to join a box. */
  const pathOf = (from: Cell, to: Cell): string => {
    const bend = (x: number, y: number, nextY: number): string =>
      `C${x + GAP.x / 2} ${y} ${x + GAP.x / 2} ${nextY} ${x + GAP.x} ${nextY}`;
    const [x, y] = [left(from.column) + BOX.width, top(from.row) + BOX.height / 2];
    const endY = top(to.row) + BOX.height / 2;
    if (to.column === from.column + 1) return `M${x} ${y}${bend(x, y, endY)}`;
    const [lastX, lane] = [left(to.column) - GAP.x, top(from.row + 1) - GAP.y / 2];
    return `M${x} ${y}${bend(x, y, lane)}H${lastX}${bend(lastX, lane, endY)}`;
  };

  return (
    <div className="graph">
      <div style={size}>
        <svg {...size} aria-hidden>
          {edges.map(([from, to]) => (
            <g
              key={`${from.fold.id} ${to.fold.id}`}
              className={[from.fold.id, to.fold.id].includes(selected ?? '') ? 'lit' : undefined}
            >
              <path d={pathOf(from, to)} />
              <path
                className="arrow"
                d={`M${left(to.column)} ${top(to.row) + BOX.height / 2}l-6 -4v8z`}
              />
            </g>
          ))}
        </svg>
        {noReturn !== undefined && (
          <div
            className="no-return-line"
            style={{
              left: left(noReturn) - GAP.x / 2,
              width: size.width - left(noReturn) + GAP.x / 2,
            }}
          >
            <NoReturn plan={plan} />
          </div>
        )}
        {cells.map(({ fold, column, row }) => {
          const { id, items, first } = fold;
          const look = STATUS_LOOKS[statusOfAll(items)];
          const isMany = items.length > 1;
          const title = titleOf(fold);
          const state =
            isMany && items.some(isBehind) && look.tone !== 'bad'
              ? `${items.filter(isBehind).length} done`
              : look.label;
          return (
            <button
              key={id}
              type="button"
              className={`node ${look.tone} ${isMany ? 'many' : ''} ${first.step.action}`}
              style={{ ...BOX, left: left(column), top: top(row) }}
              title={title}
              aria-expanded={id === selected}
              onClick={() => {
                onSelect(id === selected ? undefined : id);
              }}
            >
              <span className="node-head">
                <Glyph {...look} />
                <strong>{isMany ? `${items.length} steps` : first.number}</strong>{' '}
                <span>{state}</span>
                <Tags step={first.step} isCanary={fold.isCanary} isBrief />
              </span>{' '}
              <span className="node-title">{title}</span>
            </button>
          );
        })}
      </div>
    </div>
  );
}

export function NoReturn({ plan }: { plan: Plan }): ReactNode {
  const step = plan.steps.find(({ id }) => id === plan.pointOfNoReturn);
  const isAsked = step?.phase === 'cleanup' && plan.soakMs === undefined;
  const how = step?.phase === 'cleanup' ? 'follows the soak' : 'passed without asking again';
  return (
    <p className="no-return">
      <OctagonAlert aria-hidden />
      <strong>Point of no return</strong> <span>{isAsked ? 'waits for a confirmation' : how}</span>
    </p>
  );
}
