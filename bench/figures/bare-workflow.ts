import { proxyActivities } from '@temporalio/workflow';

const { request } = proxyActivities<{ request: () => Promise<void> }>({
  startToCloseTimeout: '1m',
});

export async function bare(requests: number): Promise<void> {
  for (let sent = 0; sent < requests; sent += 1) await request();
}
