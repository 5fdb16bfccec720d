/** `npm run bench [-- NAME...]`: what durability costs, against a script that has none. */
import { isDeepStrictEqual } from 'node:util';
import { Lifetime } from '../worker/lifetime.ts';
import { runProcess } from '../worker/process.ts';
import { caseNames, loadCase, type Case } from './case.ts';
import { measureNetsaga, measureScript, type Measurement } from './measure.ts';

/** One side at a time, and stopped afterwards, so that neither slows the other. */
async function alone<T>(measure: (lifetime: Lifetime) => Promise<T>): Promise<T> {
  const lifetime = new Lifetime();
  try {
    return await measure(lifetime);
  } finally {
    await lifetime.close();
  }
}

function row(side: string, { ms, requests, planningRequests, writes }: Measurement): string {
  const time = `${(ms / 1000).toFixed(2)} s`;
  return `  ${side.padEnd(8)} ${time}  ${requests} requests (${writes.length} writes, ${planningRequests} before the clock started)`;
}

function missesOf(job: Case, script: Measurement, netsaga: Measurement): string[] {
  return [
    ...script.problems.map((problem) => `After the script: ${problem}`),
    ...netsaga.problems.map((problem) => `After netsaga: ${problem}`),
    ...(isDeepStrictEqual(script.writes, netsaga.writes) ? [] : ['The two made different writes.']),
    ...(netsaga.ms / script.ms > job.maxRatio ? ['netsaga took too long.'] : []),
    ...(netsaga.requests > job.maxRequests ? ['netsaga made too many requests.'] : []),
  ];
}

async function passes(name: string, stopping: AbortSignal): Promise<boolean> {
  if (name === 'ui') {
    const { uiPasses } = await import('./ui.ts');
    return alone((lifetime) => uiPasses(lifetime, stopping));
  }
  const job = await loadCase(name);
  console.log(`${name}: ${job.description}`);
  const script = await alone((lifetime) => measureScript(lifetime, job));
  console.log(row('script', script));
  stopping.throwIfAborted();
  const netsaga = await alone((lifetime) => measureNetsaga(lifetime, job, stopping));
  console.log(row('netsaga', netsaga));

  console.log(`  ratio    ${(netsaga.ms / script.ms).toFixed(3)} (at most ${job.maxRatio})`);
  console.log(`  requests ${netsaga.requests} (at most ${job.maxRequests})`);
  const misses = missesOf(job, script, netsaga);
  for (const miss of misses) console.log(`  FAILED: ${miss}`);
  if (misses.length === 0) console.log('  Within both limits, and both end states are right.');
  return misses.length === 0;
}

const known = [...(await caseNames()), 'ui'];
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`There is no case named ${unknown.join(', ')}. There are: ${known.join(', ')}.`);
  process.exitCode = 2;
} else {
  const verdicts = await runProcess(async (_lifetime, stopping) => {
    const each: boolean[] = [];
    for (const name of asked.length > 0 ? asked : known) each.push(await passes(name, stopping));
    return each;
  });
  process.exitCode = verdicts?.every(Boolean) ? 0 : 1;
}
