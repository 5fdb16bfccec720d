import type { Client } from '@temporalio/client';

/** An idle worker renews its poll every minute. */
const POLL_RENEWAL_MS = 75_000;

/** The workers that have asked for work lately, which may include one that has just stopped. */
export async function countWorkers(client: Client, taskQueue: string): Promise<number> {
  const { pollers } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name: taskQueue },
  });
  const since = (Date.now() - POLL_RENEWAL_MS) / 1000;
  return pollers.filter(({ lastAccessTime }) => Number(lastAccessTime?.seconds) >= since).length;
}
