/** The sweep: each scenario once with no fault, then once for each chosen request and fault. */
import type { State } from '../../model/states.ts';
import { Lifetime } from '../../worker/lifetime.ts';
import { judge } from './judge.ts';
import type { Placed } from './places.ts';
import { startRig, type Rig } from './rig.ts';
import { run } from './run.ts';
import type { Scenario } from './scenario.ts';
import { nameOf, strikesOn, type Choice, type Trial } from './trials.ts';

const RUNS_AT_ONCE = 8;
const TRIES_TO_FIRE = 3;
/** A poll that the clean run made need not recur, but a sweep that misses many proves little. */
const MAX_SHARE_MISSED = 0.1;

export interface Result {
  trial: Trial;
  /** `missed` if its request never came, so that its fault did not fire. */
  ending: State | 'missed';
  problems: string[];
  requests: Placed[];
}

export async function sweep(scenarios: Scenario[], choose: Choice): Promise<Result[]> {
  const lifetime = new Lifetime();
  try {
    return await sweepOn(await startRig(lifetime), scenarios, choose);
  } finally {
    await lifetime.close();
  }
}

async function sweepOn(rig: Rig, scenarios: Scenario[], choose: Choice): Promise<Result[]> {
  const results = await runAll(
    rig,
    scenarios.map((scenario) => ({ scenario })),
  );
  let trials: Trial[] = results
    .filter(({ problems }) => problems.length === 0)
    .flatMap(({ trial: { scenario }, requests }) =>
      choose(scenario, strikesOn(scenario, requests)).map((strike) => ({ scenario, strike })),
    );

  for (let tries = 1; trials.length > 0; tries += 1) {
    const round = await runAll(rig, trials);
    const isTriedAgain = ({ ending, problems }: Result): boolean =>
      ending === 'missed' && problems.length === 0 && tries < TRIES_TO_FIRE;
    results.push(...round.filter((result) => !isTriedAgain(result)));
    trials = round.filter(isTriedAgain).map(({ trial }) => trial);
  }
  return results;
}

export function failuresIn(results: Result[]): string[] {
  const missed = results.filter(({ ending }) => ending === 'missed');
  const isTooMany = missed.length > results.length * MAX_SHARE_MISSED;
  return [
    ...results.flatMap(({ trial, problems }) => problems.map((it) => `${nameOf(trial)}: ${it}`)),
    ...missed
      .filter(({ trial }) => isTooMany || trial.strike?.request.isWrite)
      .map(({ trial }) => `${nameOf(trial)}: The fault never fired.`),
  ];
}

async function runAll(rig: Rig, trials: Trial[]): Promise<Result[]> {
  const waiting = [...trials];
  const results: Result[] = [];
  const takeTurns = async (): Promise<void> => {
    for (let trial; (trial = waiting.shift());) {
      const evidence = await run(rig, trial);
      const ending = evidence.hasFired ? evidence.change.state : 'missed';
      results.push({ trial, ending, problems: judge(evidence), requests: evidence.requests });
    }
  };
  await Promise.all(Array.from({ length: RUNS_AT_ONCE }, takeTurns));
  return results;
}
