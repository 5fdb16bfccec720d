/** A rig for one run, whose workers are real processes that can be killed or frozen. */
import { randomUUID } from 'node:crypto';
import { startApi } from '../../client/api/server.ts';
import { Netsaga } from '../../client/sdk/index.ts';
import { startSimulator } from '../../simulator/index.ts';
import { connect } from '../../worker/connection.ts';
import { EMBEDDED_NAMESPACE as namespace } from '../../worker/embedded/server.ts';
import type { Lifetime } from '../../worker/lifetime.ts';
import { createLogger } from '../../worker/log.ts';
import type { CliProcess } from '../support/cli.ts';
import { createSite, temporalAddress, type Site } from '../support/index.ts';
import { accountsOf, SETTLE_MS, type Rig } from './rig.ts';

export async function startProcessRig(lifetime: Lifetime): Promise<Rig> {
  const [taskQueue, token, address] = [`sweep-${randomUUID()}`, randomUUID(), temporalAddress()];
  const client = await connect({ address, namespace });
  lifetime.add(client.connection);
  const logger = createLogger('silent');
  const { url } = lifetime.add(
    await startApi({ client, taskQueue, token, logger, port: 0, patienceMs: 30_000 }),
  );

  let site: Site;
  let worker: CliProcess;
  let frozen: CliProcess | undefined;
  return {
    netsaga: new Netsaga({ url, token }),
    temporal: client,
    taskQueue,
    lockKeyOf: (_change, key) => key,
    async simulate(run, _change, { world, vendor }) {
      const simulator = run.add(await startSimulator({ world, settleMs: SETTLE_MS }));
      const temporal = { address, namespace, taskQueue };
      site = run.add(await createSite({ accounts: accountsOf(simulator, vendor), temporal }));
      await (worker = site.spawn(['worker'])).printed(/is running/);
      return simulator;
    },
    async suffer(mishap) {
      if (mishap === 'worker-killed') await worker.stop('SIGKILL');
      else void (frozen = worker).stop('SIGSTOP');
      worker = site.spawn(['worker']);
    },
    async thaw() {
      void frozen?.stop('SIGCONT');
      // It drains before it exits.
      await frozen?.stop('SIGTERM');
    },
  };
}
