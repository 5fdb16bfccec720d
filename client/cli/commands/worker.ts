import { connect, externalTarget } from '../../../worker/connection.ts';
import { createLogger } from '../../../worker/log.ts';
import { serveMetrics, workerMetrics, type MetricsAddress } from '../../../worker/metrics.ts';
import { prepareNamespace } from '../../../worker/namespace.ts';
import { runProcess, untilStopped } from '../../../worker/process.ts';
import { startWorker } from '../../../worker/worker.ts';
import { loadConfig } from '../config.ts';
import { EXIT } from '../errors.ts';
import { print } from '../output.ts';

export async function worker({ metrics }: { metrics?: MetricsAddress } = {}): Promise<number> {
  const config = await loadConfig();
  const target = externalTarget(config);
  const logger = createLogger();

  await runProcess(async (lifetime, stopping) => {
    const client = await connect(target);
    await prepareNamespace(client).finally(() => client.connection.close());
    const { accounts, policy, workers } = config;
    lifetime.add(await startWorker({ target, accounts, policy, workers, logger }));
    if (metrics)
      print([`Metrics are at ${lifetime.add(await serveMetrics(metrics, workerMetrics)).url}`]);
    const { address, namespace, taskQueue } = target;
    print([
      `The worker is running on ${address}, namespace ${namespace}, task queue ${taskQueue}.`,
    ]);
    await untilStopped(lifetime, stopping);
    print(['Stopping, once the requests in flight have their replies.']);
  });
  return EXIT.success;
}
