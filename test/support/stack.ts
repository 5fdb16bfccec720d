import { randomUUID } from 'node:crypto';
import type { Client } from '@temporalio/client';
import { startApi } from '../../client/api/server.ts';
import { Netsaga } from '../../client/sdk/index.ts';
import { configSchema, type Config } from '../../model/config.ts';
import { startSimulator, type Simulator, type SimulatorOptions } from '../../simulator/index.ts';
import { connect } from '../../worker/connection.ts';
import { EMBEDDED_NAMESPACE } from '../../worker/embedded/server.ts';
import { Lifetime } from '../../worker/lifetime.ts';
import { createLogger } from '../../worker/log.ts';
import { startWorker, type RunningWorker } from '../../worker/worker.ts';
import { createNamespace, temporalAddress, workflowCode } from './temporal.ts';
import { until, type Until } from './until.ts';

/** As in a config file, so durations are text: `{ timing: { patience: '2s' } }`. */
export type AccountOverrides = Record<string, unknown> & { timing?: Record<string, string> };

export interface StackOptions extends Omit<SimulatorOptions, 'port'> {
  /** Merged into the config of each account that has those keys. */
  account?: AccountOverrides;
  /** Stacks otherwise share change ids and `list`. */
  freshNamespace?: boolean;
  /** How long the API waits before it answers `unavailable`. */
  apiPatienceMs?: number;
}

export interface Stack {
  simulator: Simulator;
  /** The SDK, over real HTTP. */
  netsaga: Netsaga;
  url: string;
  token: string;
  temporal: Client;
  namespace: string;
  taskQueue: string;
  until: Until;
  /** Cancels the worker's running activities at once. */
  stopWorker(): Promise<void>;
  /** Starts a worker that remembers nothing, in place of the one that runs, if any. */
  startWorker(account?: AccountOverrides): Promise<void>;
  close(): Promise<void>;
}

/** Set NETSAGA_LOG_LEVEL to see the logs, with source lines in workflows' stack traces. */
const logger = createLogger('silent');

/** A simulator, a worker on a task queue of its own, and the API, all in this process. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const lifetime = new Lifetime();
  try {
    return await assemble(lifetime, options);
  } catch (error) {
    await lifetime.close();
    throw error;
  }
}

async function assemble(lifetime: Lifetime, options: StackOptions): Promise<Stack> {
  const { account, freshNamespace, apiPatienceMs: patienceMs, ...pace } = options;
  const namespace = freshNamespace ? await createNamespace() : EMBEDDED_NAMESPACE;
  const taskQueue = `test-${randomUUID()}`;
  const token = randomUUID();
  const target = { address: temporalAddress(), namespace, taskQueue };

  const simulator = lifetime.add(await startSimulator(pace));
  const temporal = await connect(target);
  lifetime.add(temporal.connection);

  let worker: RunningWorker | undefined;
  const stopWorker = async (): Promise<void> => {
    await worker?.close();
    worker = undefined;
  };
  const restartWorker = async (overrides = account): Promise<void> => {
    await stopWorker();
    const accounts = accountsOf(simulator, overrides);
    const settings = { target, accounts, logger, workflowCode: workflowCode(), graceMs: 0 };
    worker = await startWorker(settings);
  };
  lifetime.add({ close: stopWorker });
  await restartWorker();

  const { url } = lifetime.add(
    await startApi({ client: temporal, taskQueue, token, logger, port: 0, patienceMs }),
  );
  const netsaga = new Netsaga({ url, token });
  return {
    simulator,
    netsaga,
    url,
    token,
    temporal,
    namespace,
    taskQueue,
    until: (...args) => until(netsaga, ...args),
    stopWorker,
    startWorker: restartWorker,
    close: () => lifetime.close(),
  };
}

function accountsOf(simulator: Simulator, overrides: AccountOverrides = {}): Config['accounts'] {
  const accounts = Object.entries(simulator.config().accounts).map(([name, account]) => {
    const timing = { ...(account.timing as object), ...overrides.timing };
    const own = Object.entries(overrides).filter(([key]) => key in account);
    return [name, { ...account, ...Object.fromEntries(own), timing }];
  });
  return configSchema.parse({ accounts: Object.fromEntries(accounts) }).accounts;
}
