/** Many small changes at once, against bare workflows that make as many requests, one an activity. */
import { fileURLToPath } from 'node:url';
import { NativeConnection, Worker } from '@temporalio/worker';
import { request } from 'undici';
import { startSimulator, type SimulatorOptions } from '../../simulator/index.ts';
import type { Lifetime } from '../../worker/lifetime.ts';
import { createLogger } from '../../worker/log.ts';
import { installRuntime } from '../../worker/runtime.ts';
import { alone, judge, secondsOf } from '../figure.ts';
import { startSite, unattended } from '../site.ts';

const names = Array.from({ length: 200 }, (_, index) => `vxc-${index}`);

/** Nothing takes time to settle, so that no poll pads the count of requests. */
const options: SimulatorOptions = {
  settleMs: 0,
  world: {
    megaport: {
      ports: names.flatMap((name) =>
        ['old', 'new', 'far'].map((role) => ({ name: `${name}-${role}` })),
      ),
      vxcs: names.map((name) => ({ name, a: `${name}-old`, b: `${name}-far` })),
    },
  },
};

async function withNetsaga(
  lifetime: Lifetime,
): Promise<{ seconds: number; requests: number; moved: number }> {
  const simulator = lifetime.add(await startSimulator(options));
  const timing = { sendWithin: '1m', statusLag: '0s', poll: '50ms' };
  const megaport = { ...simulator.config().accounts.megaport, requestsPerSecond: 10_000, timing };
  const site = await startSite(lifetime, {
    accounts: { megaport },
    policy: unattended('megaport'),
  });
  await site.start(['worker'], 'is running');
  const move = async (vxc: string): Promise<void> => {
    const operation = {
      kind: 'megaport.move-vxc',
      vxc,
      from: `${vxc}-old`,
      to: `${vxc}-new`,
    } as const;
    await site.ended((await site.netsaga.submit({ title: vxc, operations: [operation] })).id);
  };
  const seconds = await secondsOf(() => Promise.all(names.map(move)));
  const isMoved = (name: string): boolean =>
    simulator.megaport.service(name).ends[0]?.portUid ===
    simulator.megaport.port(`${name}-new`).uid;
  return { seconds, requests: simulator.requests.length, moved: names.filter(isMoved).length };
}

async function withBareWorkflows(lifetime: Lifetime, requests: number): Promise<number> {
  const { url } = lifetime.add(await startSimulator(options));
  const { temporal, address } = await startSite(lifetime, {});
  installRuntime(createLogger('error'));
  const worker = await Worker.create({
    connection: lifetime.add(await NativeConnection.connect({ address })),
    taskQueue: 'bare',
    workflowsPath: fileURLToPath(new URL('bare-workflow.js', import.meta.url)),
    activities: { request: async () => (await request(`${url}/v3/locations`)).body.dump() },
  });
  const run = (workflowId: string): Promise<unknown> =>
    temporal.workflow.execute('bare', { taskQueue: 'bare', workflowId, args: [requests] });
  return worker.runUntil(secondsOf(() => Promise.all(names.map(run))));
}

export async function throughput(): Promise<boolean> {
  const { seconds, requests, moved } = await alone(withNetsaga);
  const each = Math.round(requests / names.length);
  const bareSeconds = await alone((lifetime) => withBareWorkflows(lifetime, each));
  return judge([
    { name: 'VXCs moved', value: moved, min: names.length },
    { name: 'requests a change', value: each },
    { name: 'netsaga, seconds', value: seconds },
    { name: 'bare workflows, seconds', value: bareSeconds },
    { name: 'share of their throughput', value: bareSeconds / seconds, min: 0.7 },
  ]);
}
