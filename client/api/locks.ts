/** The lock workflow, which also keeps the freeze. */
import { WithStartWorkflowOperation, WorkflowNotFoundError } from '@temporalio/client';
import { lockBoardSchema } from '../../model/lock-board.ts';
import { FREEZE_UPDATE, LOCKS_QUERY, lockWorkflowId } from '../../model/locks.ts';
import type { FreezeOrder, LockBoard } from '../../model/locks.ts';
import { FAILURES, WORKFLOWS } from '../../model/temporal.ts';
import { ApiError } from './errors.ts';
import { askTemporal, askWorker, failureMessage, type Backend } from './temporal.ts';

export async function readLocks(backend: Backend): Promise<LockBoard> {
  const handle = backend.client.workflow.getHandle(lockWorkflowId(backend.taskQueue));
  try {
    const { status } = await askTemporal(backend, () => handle.describe());
    if (status.name !== 'RUNNING') return { claims: [] };
    return lockBoardSchema.parse(await askWorker(backend, () => handle.query(LOCKS_QUERY)));
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return { claims: [] };
    throw error;
  }
}

export async function orderFreeze(backend: Backend, order: FreezeOrder): Promise<LockBoard> {
  const { client, taskQueue } = backend;
  // As with a command: a freeze must not be lifted long after its sender was told that it was not.
  if (!order.frozen && !(await readLocks(backend)).freeze) {
    throw new ApiError(
      'refused',
      "There is no freeze to lift: one in the config's calendar ends by itself, or by `netsaga override-freeze`.",
    );
  }
  const update = (): Promise<unknown> =>
    client.workflow.executeUpdateWithStart(FREEZE_UPDATE, {
      args: [order],
      startWorkflowOperation: new WithStartWorkflowOperation(WORKFLOWS.locks, {
        workflowId: lockWorkflowId(taskQueue),
        workflowIdConflictPolicy: 'USE_EXISTING',
        taskQueue,
      }),
    });
  const unanswered =
    'The order was sent but not answered, and may still take effect: check that a worker and Temporal are running, then see `netsaga locks`.';
  try {
    return lockBoardSchema.parse(await askWorker(backend, update, unanswered));
  } catch (error) {
    const refusal = failureMessage(error, FAILURES.refused);
    throw refusal === undefined ? error : new ApiError('refused', refusal);
  }
}

/** Locks that are handed to a change that does not want them would be lost for nothing. */
export async function requireWaitingBehind(
  backend: Backend,
  id: string,
  to: string,
): Promise<void> {
  const { claims } = await readLocks(backend);
  if (claims.some(({ change, behind }) => change === to && behind.includes(id))) return;
  throw new ApiError(
    'refused',
    `Change ${to} is not waiting behind ${id}, so nothing was handed over: a change joins the queue once it is approved, and \`netsaga locks\` shows the queue.`,
  );
}
