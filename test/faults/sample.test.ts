import { expect, test } from '@jest/globals';
import { scenariosByProvider } from './scenario.ts';
import { failuresIn, sweep } from './sweep.ts';
import { sample } from './trials.ts';

const seed = process.env.SWEEP_SEED ?? '1';

test.each(scenariosByProvider())(
  `%s keeps the promise under a sample of faults (seed ${seed})`,
  async (_provider, scenarios) => {
    expect(failuresIn(await sweep(scenarios, sample(seed)))).toEqual([]);
  },
  600_000,
);
