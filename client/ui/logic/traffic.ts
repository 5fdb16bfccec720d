/** Where each service is, from the change's own record or from a later reading of the network. */
import { groupBy } from '../../../model/group-by.ts';
import type { Finding, Inspection } from '../../../model/inspection.ts';
import type { Item, Status } from './items.ts';

export type Place = 'old' | 'moving' | 'new' | 'unknown';

export interface Whereabouts {
  item: Item;
  name: string;
  place: Place;
  isDown: boolean;
  detail?: string;
  /** Absent while nothing but the plan has looked. */
  seenAt?: string;
}

export interface Route {
  from: string;
  to: string;
  services: Whereabouts[];
}

/** A write that failed may have landed, so only a reading can place it. */
const BY_STATUS: Record<Status, Place> = {
  pending: 'old',
  running: 'moving',
  waiting: 'moving',
  undoing: 'moving',
  done: 'new',
  skipped: 'new',
  kept: 'new',
  undone: 'old',
  failed: 'unknown',
  'undo-failed': 'unknown',
};

const BY_POSITION: Record<Finding['position'], Place | undefined> = {
  before: 'old',
  after: 'new',
  between: 'moving',
  failed: 'unknown',
  else: 'unknown',
  unread: undefined,
};

/** Steps that touch traffic but move no named service are drawn too, from before to after. */
export function routesOf(items: Item[], inspection?: Inspection): Route[] {
  const findings = new Map(inspection?.findings.map((finding) => [finding.step, finding]));
  const touching = items.filter(({ step }) => step.service ?? step.traffic);
  const routes = groupBy(touching, ({ step }) =>
    JSON.stringify([step.service?.from, step.service?.to]),
  );
  return [...routes.values()].map((group) => ({
    from: group[0].step.service?.from ?? 'As it was',
    to: group[0].step.service?.to ?? 'As planned',
    services: group.map((item) => locate(item, findings.get(item.step.id), inspection?.readAt)),
  }));
}

function locate(item: Item, finding?: Finding, readAt = ''): Whereabouts {
  const { step, progress } = item;
  const name = step.service?.name ?? step.summary;
  const isUnsent = progress.status === 'running' && progress.found === undefined;
  const recorded = isUnsent ? 'old' : BY_STATUS[progress.status];
  const read = finding && BY_POSITION[finding.position];
  const isNewer = readAt > (progress.updatedAt ?? '');
  if (!finding || !read || !isNewer) {
    // Beside services that were just read, one that was not would pass for read too.
    const unread = finding && isNewer ? `Not read. ${finding.detail ?? ''}`.trim() : undefined;
    const detail = (recorded === 'unknown' ? progress.note : undefined) ?? unread;
    const seenAt = progress.status === 'pending' ? undefined : progress.updatedAt;
    return { item, name, place: recorded, isDown: false, detail, seenAt };
  }
  const detail = [...finding.problems, finding.detail ?? []].flat().join(' ') || undefined;
  return { item, name, place: read, isDown: finding.problems.length > 0, detail, seenAt: readAt };
}
