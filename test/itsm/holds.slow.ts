/** A change that is resumed in mid-cutover. */
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { eventually, type Stack } from '../support/index.ts';
import { inServiceNow, noted, quiet, startDesk, takeSite } from './desk.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startDesk();
});
afterAll(() => stack.close());

/** Paused by a person, with one of its two VXCs moved. */
async function halfWay() {
  const { netsaga, until } = stack;
  const site = takeSite(stack);
  const paper = inServiceNow(stack);
  paper.go('assess');
  paper.approve();
  const [first, second] = site.moves;
  const operations = [
    { ...first!, id: 'first' },
    { kind: 'manual' as const, id: 'look', after: ['first'], title: 'Look', instructions: 'Look.' },
    { ...second!, after: ['look'] },
  ];
  const { id, plan } = await netsaga.submit({
    title: 'In two halves',
    ticket: paper.key,
    operations,
  });
  await netsaga.approve(id, { digest: plan!.digest });
  await until(id, 'awaiting-acknowledgement');
  await netsaga.pause(id);
  await netsaga.acknowledge(id);
  await until(id, 'paused');
  await eventually(() => paper.path().at(-1) === 'Implement');
  await noted(paper, 'Paused by');
  await quiet(stack, paper);
  expect(site.writes()).toBe(1);
  return { site, paper, id };
}

it.concurrent('writes nothing while its ticket is on hold, however slow the ITSM is', async () => {
  const { netsaga, simulator, until } = stack;
  const { site, paper, id } = await halfWay();
  paper.go('hold');
  await quiet(stack, paper);
  const outage = simulator.inject({ match: paper.concerns, times: 3, fault: 'throttled' });
  await netsaga.resume(id);
  await until(id, 'paused');
  expect([outage.hits, site.writes()]).toEqual([3, 1]);

  paper.go('release');
  await until(id, 'completed');
  expect(site.moved()).toBe(2);
});

it.concurrent('does not wait for an ITSM that is down', async () => {
  const { site, paper, id } = await halfWay();
  stack.simulator.inject({ match: paper.concerns, times: Infinity, fault: 'error-before' });
  await stack.netsaga.resume(id);
  await stack.until(id, 'completed');
  expect(site.moved()).toBe(2);
});
