/** `npm run test:faults`. Its name keeps it out of `npm test`. */
import { afterAll, expect, test } from '@jest/globals';
import { scenariosByProvider } from './scenario.ts';
import { failuresIn, sweep, type Result } from './sweep.ts';
import { nameOf, type Choice } from './trials.ts';

const HOUR_MS = 3_600_000;

const only = new RegExp(process.env.SWEEP_ONLY ?? '');
const choose: Choice = (scenario, strikes) =>
  strikes.filter((strike) => only.test(nameOf({ scenario, strike })));
const everything: Result[] = [];

function printCounts(title: string, results: Result[]): void {
  const counts = new Map<string, number>();
  for (const { ending } of results) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  const endings = [...counts].map(([ending, count]) => `${count} ${ending}`).join(', ');
  const broken = results.filter(({ problems }) => problems.length > 0).length;
  process.stdout.write(`${title}: ${results.length} runs: ${endings}; ${broken} failed\n`);
}

for (const [provider, scenarios] of scenariosByProvider()) {
  for (const scenario of scenarios) {
    const title = `${provider} ${scenario.name}`;
    test(
      title,
      async () => {
        const results = await sweep([scenario], choose);
        everything.push(...results);
        printCounts(title, results);
        // Jest holds its report until the last scenario, which can be many minutes away.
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
