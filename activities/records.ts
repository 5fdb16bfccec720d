/** Another change's record, as Temporal has it. */
import { Context } from '@temporalio/activity';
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

/** A change whose workflow was cut short left no record. */
export async function findChange(
  id: string,
): Promise<{ isClosed: boolean; change?: Change } | undefined> {
  const handle = Context.current().client.workflow.getHandle(workflowIdOf(id));
  try {
    const { name } = (await handle.describe()).status;
    if (name === 'COMPLETED')
      return { isClosed: true, change: changeSchema.parse(await handle.result()) };
    if (name !== 'RUNNING' && name !== 'CONTINUED_AS_NEW') return { isClosed: true };
    const view = await unlessCancelled(handle.query(VIEW_QUERY));
    return { isClosed: false, change: changeSchema.parse(view) };
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}
