/** Times one side of a case, from the word to go until the job is done and verified. */
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startLocal, type LocalServer } from '../client/local.ts';
import { Netsaga, type Change } from '../client/sdk/index.ts';
import { configSchema } from '../model/config.ts';
import { startSimulator, type Simulator } from '../simulator/index.ts';
import type { Lifetime } from '../worker/lifetime.ts';
import { createLogger } from '../worker/log.ts';
import type { Case } from './case.ts';

const TIMEOUT_MS = 600_000;

export interface Measurement {
  ms: number;
  requests: number;
  /** Those of `requests` that came before the clock started. */
  planningRequests: number;
  /** Each write's method and path, sorted. */
  writes: string[];
  problems: string[];
}

export async function measureScript(lifetime: Lifetime, job: Case): Promise<Measurement> {
  const simulator = lifetime.add(await startSimulator(job.simulator));
  const work = await job.prepareScript(configSchema.parse(simulator.config()).accounts);
  const startedAt = Date.now();
  await work();
  return takeStock(job, simulator, startedAt, Date.now());
}

/** What `netsaga up` runs: the tuned Temporal server on disk, the API and a worker. */
export async function startScratch(
  lifetime: Lifetime,
  simulator: Simulator,
  stopping: AbortSignal,
): Promise<LocalServer> {
  const folder = await mkdtemp(join(tmpdir(), 'netsaga-bench-'));
  lifetime.add({ close: () => rm(folder, { recursive: true, force: true }) });
  return startLocal(lifetime, {
    config: configSchema.parse(simulator.config()),
    folder,
    port: 0,
    logger: createLogger('error'),
    stopping,
    announce: (sentence) => {
      console.error(sentence);
    },
  });
}

export async function measureNetsaga(
  lifetime: Lifetime,
  job: Case,
  stopping: AbortSignal,
): Promise<Measurement> {
  const simulator = lifetime.add(await startSimulator(job.simulator));
  const server = await startScratch(lifetime, simulator, stopping);
  const netsaga = new Netsaga(server);
  let change = await netsaga.submit(job.request);
  if (change.state !== 'awaiting-approval' || !change.plan) throw unfinished(change);

  const startedAt = Date.now();
  await netsaga.approve(change.id, { digest: change.plan.digest });
  // Followed as an operator would follow it, so that the cost of being watched is counted.
  const signal = AbortSignal.any([stopping, AbortSignal.timeout(TIMEOUT_MS)]);
  for await (change of netsaga.watch(change.id, { signal })) {
    if (change.state.startsWith('awaiting')) break;
  }
  if (change.state !== 'completed' || !change.endedAt) throw unfinished(change);
  return takeStock(job, simulator, startedAt, Date.parse(change.endedAt));
}

function unfinished({ state, plan, attention, cause }: Change): Error {
  const why = attention?.reasons ?? cause ?? plan?.blockers;
  return new Error(`The change is ${state}: ${JSON.stringify(why)}`);
}

async function takeStock(
  job: Case,
  simulator: Simulator,
  startedAt: number,
  endedAt: number,
): Promise<Measurement> {
  // Judged before the simulator is idle too, so that neither side gains by leaving early.
  const atTheEnd = job.problemsIn(simulator);
  await simulator.idle();
  const { requests } = simulator;
  return {
    ms: endedAt - startedAt,
    requests: requests.length,
    planningRequests: requests.filter(({ time }) => time < startedAt).length,
    writes: requests
      .flatMap(({ isWrite, method, path }) => (isWrite ? `${method} ${path}` : []))
      .sort(),
    problems: [...new Set([...atTheEnd, ...job.problemsIn(simulator)])],
  };
}
