/** Another change's record, as Temporal has it. */
import { Context } from '@temporalio/activity';
import type { WorkflowHandle } from '@temporalio/client';
import { WorkflowNotFoundError } from '@temporalio/common';
import { changeSchema, type Change } from '../model/change.ts';
import { VIEW_QUERY, workflowIdOf } from '../model/temporal.ts';

/**
 * Only a worker can answer a query or an update, and an activity's client cannot abort a call.
 * The last worker would wait for itself as it stops.
 */
export function unlessCancelled<T>(answer: Promise<T>): Promise<T> {
  return Promise.race([answer, Context.current().cancelled]);
}

interface Found {
  isClosed: boolean;
  change?: Change;
}

function handleOf(id: string): WorkflowHandle {
  return Context.current().client.workflow.getHandle(workflowIdOf(id));
}

/** Only a change that has ended has left a record, and not if its workflow was cut short. */
export async function findRecord(id: string): Promise<Found | undefined> {
  const handle = handleOf(id);
  try {
    const { name } = (await handle.describe()).status;
    if (name === 'COMPLETED')
      return { isClosed: true, change: changeSchema.parse(await handle.result()) };
    return { isClosed: name !== 'RUNNING' && name !== 'CONTINUED_AS_NEW' };
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

/** Its record or, while it is open, what it says of itself. */
export async function findChange(id: string): Promise<Found | undefined> {
  const found = await findRecord(id);
  if (!found || found.isClosed) return found;
  const view = await unlessCancelled(handleOf(id).query(VIEW_QUERY));
  return { isClosed: false, change: changeSchema.parse(view) };
}
