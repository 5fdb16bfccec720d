/** A plan's steps as the pages draw them: numbered, with how far each has got. */
import type { Change, Progress } from '../../../model/change.ts';
import type { Plan } from '../../../model/plan.ts';
import { recordedSteps, type Recorded } from '../../../model/recorded.ts';
import { isFinal, type State } from '../../../model/states.ts';

export interface Item extends Recorded {
  /** As the command line and the report number it. */
  number: number;
}

const STILL: State[] = ['needs-attention', 'paused', 'frozen', 'awaiting-reschedule'];

export type Status = Progress['status'];

/** A step that has sent nothing is queued, or looking. In a change that has stopped, it is neither. */
export function itemsOf(change: Pick<Change, 'plan' | 'progress' | 'state'>): Item[] {
  const isStill = STILL.includes(change.state) || isFinal(change.state);
  return recordedSteps(change).map((recorded, index) => {
    const { progress } = recorded;
    const isIdle = isStill && progress.status === 'running' && progress.found === undefined;
    return {
      ...recorded,
      ...(isIdle && { progress: { ...progress, status: 'pending' } }),
      number: index + 1,
    };
  });
}

export function itemsOfPlan(plan: Plan): Item[] {
  return itemsOf({ plan, progress: [], state: 'planning' });
}

/** Whether anything has been sent to the network, or handed to a person. */
export function hasWritten({ progress }: Change): boolean {
  return progress.some(({ found }) => found !== undefined);
}

export function isBehind({ progress }: Item): boolean {
  return progress.status === 'done' || progress.status === 'skipped';
}

/** What most needs to be seen comes first. */
const PRECEDENCE: Status[] = [
  'undo-failed',
  'failed',
  'undoing',
  'waiting',
  'running',
  'kept',
  'undone',
  'pending',
  'done',
  'skipped',
];

/** How many of the steps have each status. */
export function tally(items: Item[]): [Status, number][] {
  return PRECEDENCE.map((status): [Status, number] => [
    status,
    items.filter(({ progress }) => progress.status === status).length,
  ]).filter(([, number]) => number > 0);
}

export function statusOfAll(items: Item[]): Status {
  return tally(items)[0]?.[0] ?? 'pending';
}
