import { expect, it } from '@jest/globals';
import { upgrade } from '../megaport/support.ts';
import { scene } from '../support/scene.ts';

it(
  "keeps each of ten workers to a tenth of an account's rate cap",
  scene(
    { config: { workers: 10 }, account: { requestsPerSecond: 30 } },
    async ({ netsaga, simulator }) => {
      const askedAt = Date.now();
      await netsaga.plan(upgrade());

      const { requests } = simulator;
      expect(requests.length).toBeGreaterThan(5);
      // A busy machine can only make them later.
      const early = requests.filter(({ time }, index) => time < askedAt + index * 330);
      expect(early).toEqual([]);
    },
  ),
);
