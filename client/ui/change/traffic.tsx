/** Where traffic is now: each service drawn between its old home and its new one. */
import {
  CircleCheck,
  CircleDot,
  CircleQuestionMark,
  LoaderCircle,
  RefreshCw,
  Server,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Change } from '../../../model/change.ts';
import { count } from '../../../model/format.ts';
import { groupBy } from '../../../model/group-by.ts';
import type { Inspection } from '../../../model/inspection.ts';
import type { State } from '../../../model/states.ts';
import { useInspection } from '../data/queries.ts';
import { hasWritten, type Item } from '../logic/items.ts';
import { routesOf, type Place, type Route, type Whereabouts } from '../logic/traffic.ts';
import { formatMoment } from '../logic/words.ts';
import { Card, Complaint, Notice } from '../parts/boxes.tsx';
import { Offers } from '../parts/controls.tsx';
import { Glyph, type Look } from '../parts/states.tsx';
import { Distance, Sentences } from '../parts/text.tsx';

const MOST_DRAWN = 10;

/** Where a person is about to decide by what they see, so the network is read unasked. */
const DECIDING: State[] = ['needs-attention', 'awaiting-confirmation', 'paused'];

const LOOKS: Record<Place, Look> = {
  old: { label: 'On the old home', tone: 'neutral', icon: CircleDot },
  moving: { label: 'Moving', tone: 'info', icon: LoaderCircle },
  new: { label: 'On the new home', tone: 'good', icon: CircleCheck },
  unknown: { label: 'Not known', tone: 'warn', icon: CircleQuestionMark },
};
const UNNAMED: Partial<Record<Place, string>> = {
  old: 'As it was',
  moving: 'Changing',
  new: 'Changed',
};

function lookOf({ place, isDown, item }: Whereabouts): Look {
  const look = LOOKS[place];
  const label = (!item.step.service && UNNAMED[place]) || look.label;
  return isDown
    ? { label: `Down, ${label.toLowerCase()}`, tone: 'bad', icon: Unplug }
    : { ...look, label };
}

export function Traffic({ change, items }: { change: Change; items: Item[] }): ReactNode {
  const { data: inspection, error, isFetching, refetch } = useInspection(change.id);
  const routes = routesOf(items, inspection);
  const services = routes.flatMap((route) => route.services);
  const isWritten = hasWritten(change);
  const isInDoubt =
    change.state === 'rolled-back' && items.some(({ progress }) => progress.status === 'failed');
  const occasion = isWritten && (DECIDING.includes(change.state) || isInDoubt) && change.state;
  useEffect(() => {
    if (occasion) void refetch({ cancelRefetch: false });
  }, [occasion, refetch]);
  const isReadable = items.some(
    ({ step, progress }) => step.action !== 'manual' && progress.found !== undefined,
  );
  if (routes.length === 0 && !isReadable) return null;

  const read = {
    label: 'Read the network',
    icon: RefreshCw,
    isBusy: isFetching,
    take: () => void refetch(),
  };
  const isAllRead = inspection && services.every(({ seenAt }) => seenAt === inspection.readAt);
  // The picture is only as fresh as its oldest part.
  const [oldest] = services.flatMap(({ seenAt }) => seenAt ?? []).sort();
  const time = isAllRead ? inspection.readAt : oldest;
  const isPartial = inspection?.findings.some(({ position }) => position === 'unread');
  return (
    <Card
      title={routes.length > 0 ? 'Where traffic is now' : 'The network now'}
      tools={<Offers of={[read]} />}
    >
      <div className="card-body stack">
        <Complaint error={error} />
        {routes.length === 0 && !inspection && (
          <p>Read the network to see whether it is still as this change left it.</p>
        )}
        {routes.length === 0 && inspection?.drifted === false && (
          <p>{isPartial ? 'What could be read' : 'It'} is as this change left it.</p>
        )}
        {routes.map((route) => (
          <Picture key={`${route.from} ${route.to}`} {...route} />
        ))}
        {inspection && <Drift inspection={inspection} items={items} />}
      </div>
      {(time !== undefined || routes.length > 0) && (
        <p className="card-foot">
          {time ? (
            <>
              {isAllRead ? 'Read from the network' : 'As last seen. Oldest reading:'}{' '}
              <Distance to={time} /> ({formatMoment(time, undefined, true)})
            </>
          ) : (
            'As the plan found it. Read the network to see it now.'
          )}
        </p>
      )}
    </Card>
  );
}

function Picture({ from, to, services }: Route): ReactNode {
  const [isWhole, showWhole] = useState(false);
  const isFolded = !isWhole && services.length > MOST_DRAWN;
  // Many services become one line for each place, but none that is in trouble loses its name.
  const lines = isFolded
    ? [
        ...groupBy(services, (each) =>
          each.isDown || each.place === 'unknown' ? each : each.place,
        ).values(),
      ]
    : services.map((each) => [each]);
  const isNamed = services[0]?.item.step.service !== undefined;
  const home = (place: Place, role: string, name: string): ReactNode => {
    const here = services.filter((each) => each.place === place).length;
    return (
      <div className={`home ${place} ${here > 0 ? 'carrying' : ''}`}>
        {isNamed && (
          <small>
            <Server aria-hidden /> {role}
          </small>
        )}
        <strong>{name}</strong>
        <small>
          {here} of {count(services.length, isNamed ? 'service' : 'step')}
        </small>
      </div>
    );
  };
  return (
    <div>
      <div className="route">
        {home('old', 'Old home', from)}
        <ul>
          {lines.map(
            ([first, ...rest]) =>
              first && <Line key={first.item.step.id} of={first} others={rest.length} />,
          )}
        </ul>
        {home('new', 'New home', to)}
      </div>
      {isFolded && (
        <button
          type="button"
          className="more"
          onClick={() => {
            showWhole(true);
          }}
        >
          Show each of the {services.length}
        </button>
      )}
    </div>
  );
}

function Line({ of, others }: { of: Whereabouts; others: number }): ReactNode {
  const { name, place, detail, item } = of;
  const look = lookOf(of);
  const { service } = item.step;
  const vlan = others === 0 && (place === 'new' ? service?.newVlan : service?.vlan);
  return (
    <li className={`line ${place} ${look.tone}`}>
      <div className="service">
        <Glyph {...look} />
        <p>
          <strong>{others > 0 ? count(others + 1, service ? 'service' : 'step') : name}</strong>{' '}
          <small>
            {look.label}
            {vlan ? ` · VLAN\u00a0${vlan}` : ''}
          </small>
          {others === 0 && detail && <small>{detail}</small>}
        </p>
      </div>
    </li>
  );
}

/** A reading says nothing of a step that has moved on since. */
function Drift({ inspection, items }: { inspection: Inspection; items: Item[] }): ReactNode {
  const moved = new Set(
    items
      .filter(({ progress }) => (progress.updatedAt ?? '') > inspection.readAt)
      .map(({ step }) => step.id),
  );
  const drifted = inspection.findings.filter(
    (finding) => finding.drifted && !moved.has(finding.step),
  );
  if (drifted.length === 0) return null;
  return (
    <Notice tone="warn" icon={TriangleAlert}>
      <strong>The network is not as this change left it</strong>
      <Sentences
        of={drifted.map(({ summary, detail, problems }) =>
          [`${summary}.`, detail, ...problems].join(' '),
        )}
      />
    </Notice>
  );
}
