import { Client, Connection } from '@temporalio/client';
import type { Config } from '../model/config.ts';
import { DEFAULT_TASK_QUEUE } from '../model/temporal.ts';
import { dataConverter } from './codec.ts';
import { setting } from './environment.ts';
import { ServerError } from './errors.ts';

/** Where changes are kept and where their work is queued. */
export interface TemporalTarget {
  address: string;
  namespace: string;
  taskQueue: string;
}

/** The Temporal that `worker` and `serve` use: the config's, else the environment's. */
export function externalTarget({ temporal }: Pick<Config, 'temporal'>): TemporalTarget {
  return {
    address: temporal?.address ?? setting('TEMPORAL_ADDRESS') ?? '127.0.0.1:7233',
    namespace: temporal?.namespace ?? setting('TEMPORAL_NAMESPACE') ?? 'default',
    taskQueue: temporal?.taskQueue ?? DEFAULT_TASK_QUEUE,
  };
}

export function unreachable(address: string, cause: unknown): ServerError {
  return new ServerError(
    `Temporal does not answer at ${address}: start it, or correct temporal.address in the config or TEMPORAL_ADDRESS.`,
    { cause },
  );
}

/** Close it with `client.connection.close()`. */
export async function connect({
  address,
  namespace,
}: Omit<TemporalTarget, 'taskQueue'>): Promise<Client> {
  try {
    const connection = await Connection.connect({
      address,
      connectTimeout: '5s',
      // gRPC would otherwise take up to two minutes to notice that Temporal is back.
      channelArgs: { 'grpc.max_reconnect_backoff_ms': 2000, ...directIfLoopback(address) },
    });
    return new Client({ connection, namespace, dataConverter, identity: 'netsaga-api' });
  } catch (error) {
    throw unreachable(address, error);
  }
}

/** gRPC obeys `https_proxy`, which is set for the vendors' sake and cannot reach this machine. */
function directIfLoopback(address: string): Record<string, number> {
  return /^(127\.|localhost\b|\[::1\])/.test(address) ? { 'grpc.enable_http_proxy': 0 } : {};
}
