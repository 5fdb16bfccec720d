/** The client and the kinds of step, when Metal or a colleague does the unexpected. */
import { expect, test } from '@jest/globals';
import { createVlan, deleteVlan, setNetwork, VLANS, Workbench, worldWith } from './workbench.ts';

const attach = setNetwork({ ports: { eth1: { attach: [1000] } } });
const inHybrid = worldWith({ mode: 'hybrid' });

test('lists devices, ports and VLANs by the names that a change uses', async () => {
  const ports = { eth1: { vlans: [1000, 1001], native: 1001 } };
  const bench = await Workbench.start({
    ...worldWith({ mode: 'hybrid', ports }),
    vlans: VLANS.slice(0, 3),
  });
  const rows = (await bench.inventory()).map(({ type, name, status, detail }) => [
    type,
    name,
    status,
    detail,
  ]);
  expect(rows).toEqual([
    ['device', 'db-1', 'active', 'metro da, c3.small.x86'],
    ['bond', 'bond0', 'hybrid', ''],
    ['port', 'eth0', 'bonded', ''],
    ['port', 'eth1', 'unbonded', 'VLANs 1000 and 1001, native 1001'],
    ['VLAN', '1000', 'in use', 'metro da'],
    ['VLAN', '1001', 'in use', 'metro da'],
    ['VLAN', '1002', 'unused', 'metro da'],
  ]);
});

test('finds a device on the last page, with a read-only key', async () => {
  const devices = Array.from({ length: 201 }, (_, n) => ({ hostname: `db-${201 - n}` }));
  const bench = await Workbench.start({ devices });
  await bench.configure({ token: 'demo-read-only' });
  expect((await bench.plan(setNetwork({ mode: 'hybrid' }))).summaries).toHaveLength(2);
});

test.each([
  [{ token: 'not-the-token' }, '401 "Invalid authentication token"'],
  [{ project: '90000000-0000-4000-8000-000000000002' }, '404 "Not found"'],
])('does not try again with %j', async (settings, words) => {
  const bench = await Workbench.start();
  await bench.configure(settings);
  await expect(bench.inventory()).rejects.toMatchObject({
    errorClass: 'denied',
    message: expect.stringMatching(
      `${words}, request id \\S+: check the account's token and project`,
    ),
  });
});

test('takes the refusal of a repeat as success, and passes on any other', async () => {
  const bench = await Workbench.start(inHybrid);
  const run = await bench.plan(attach);
  const write = () => run.open(run.stepThat('Attach'), 'do').write();

  bench.simulator.inject({ match: ({ isWrite }) => isWrite, fault: 'refused' });
  await expect(write()).rejects.toMatchObject({ errorClass: 'refused' });
  await write();
  expect(await write()).toEqual({ result: 'accepted' });
  expect(bench.metal.harms).toMatchObject([
    { message: expect.stringContaining('already assigned') },
  ]);
});

test('tells a deleted device from a bad key, though both answer 403', async () => {
  const bench = await Workbench.start(inHybrid);
  const run = await bench.plan(attach);
  bench.metal.deleteDevice('db-1');
  expect(await run.open(run.stepThat('Attach'), 'do').observe()).toEqual({
    position: 'else',
    detail: 'The device has been deleted.',
  });
});

test('holds the gate until Metal reports the mode', async () => {
  const bench = await Workbench.start();
  const run = await bench.plan(setNetwork({ mode: 'hybrid' }));
  expect(await run.open(run.stepThat('Verify'), 'do').observe()).toEqual({
    position: 'before',
    detail: 'Metal reports layer3 for bond0.',
  });
});

test('does not convert away an address that the plan does not list', async () => {
  const bench = await Workbench.start();
  const run = await bench.plan(setNetwork({ mode: 'layer2-bonded' }));
  bench.metal.addElasticIp('db-1', '203.0.113.9');
  expect(await run.open(run.stepThat('Convert'), 'do').guard()).toMatchObject({
    result: 'blocked',
    reason: expect.stringContaining('also remove 203.0.113.9'),
  });
});

test("does not bond a port again over a colleague's VLAN", async () => {
  const bench = await Workbench.start();
  const run = await bench.apply(setNetwork({ mode: 'hybrid' }));
  bench.metal.attach('db-1', 'eth1', 1001);
  expect(await run.open(run.stepThat('Unbond'), 'undo').guard()).toEqual({
    result: 'blocked',
    reason: 'Someone else has attached VLAN 1001 to eth1.',
  });
});

test('does not delete a VLAN that a colleague has begun to use', async () => {
  const bench = await Workbench.start(inHybrid);
  const creation = await bench.apply(createVlan(1200));
  const deletion = await bench.plan(deleteVlan(1200));
  bench.metal.attach('db-1', 'eth1', 1200);
  const blocked = { result: 'blocked', reason: 'VLAN 1200 is in use by a device.' };
  expect(await creation.open(creation.stepThat('Create'), 'undo').guard()).toEqual(blocked);
  expect(await deletion.open(deletion.stepThat('Delete'), 'do').guard()).toEqual(blocked);
});

test("uses a colleague's VLAN of the same number, and has nothing to undo", async () => {
  const bench = await Workbench.start();
  const run = await bench.plan(createVlan(1200));
  bench.metal.createVlan({ vxlan: 1200 });
  const step = run.stepThat('Create');
  expect(await run.open(step, 'do').observe()).toMatchObject({ position: 'after' });
  expect(await run.open(step, 'undo').observe()).toEqual({ position: 'before' });
  await run.open(step, 'do').write();
  await run.open(step, 'undo').write();
  expect(await bench.calls()).toEqual([]);
});
