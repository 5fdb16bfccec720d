/** `npm run test:faults`. Its name keeps it out of `npm test`. */
import { afterAll, expect, test } from '@jest/globals';
import { scenariosByProvider } from './scenario.ts';
import { failuresIn, printCounts, sweep, type Result } from './sweep.ts';
import { nameOf, type Choice } from './trials.ts';
import { HOUR_MS } from '../support/time.ts';

const only = new RegExp(process.env.SWEEP_ONLY ?? '');
const choose: Choice = (scenario, strikes) =>
  strikes.filter((strike) => only.test(nameOf({ scenario, strike })));
const everything: Result[] = [];

for (const [provider, scenarios] of scenariosByProvider()) {
  for (const scenario of scenarios) {
    const title = `${provider} ${scenario.name}`;
    test(
      title,
      async () => {
        const results = await sweep([scenario], choose);
        everything.push(...results);
        printCounts(title, results);
        for (const { trial, ending, problems } of results) {
          const lines = ending === 'missed' ? ['missed', ...problems] : problems;
          for (const line of lines) process.stdout.write(`  ${nameOf(trial)}: ${line}\n`);
        }
        expect(failuresIn(results)).toEqual([]);
      },
      HOUR_MS,
    );
  }
}

afterAll(() => printCounts('In all', everything));
