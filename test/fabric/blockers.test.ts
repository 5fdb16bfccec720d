import { describe, expect, test } from '@jest/globals';
import { aws, backbone, benchOf, byToken, evacuate, google, incoming, move } from './support.ts';
import { planOf, replica, worldOf, type ConnectionInput, type World } from './support.ts';

const untagged = { encapsulation: 'UNTAGGED' } as const;

describe('a plan is blocked', () => {
  const onNew = (vlan: number, bandwidth = 100): ConnectionInput => ({
    ...aws,
    name: `tenant-${vlan}`,
    bandwidth,
    a: { port: 'new', vlan },
  });
  const crowd = Array.from({ length: 45 }, (_, n) => onNew(66 + n, 10));
  const cases: [string, World, ...object[]][] = [
    [
      'There is no connection named "backbon". Did you mean "backbone"?',
      worldOf([backbone]),
      move('backbon'),
    ],
    ['There is no port named "theirs"', worldOf([backbone]), move('backbone', { to: 'theirs' })],
    [
      'More than one connection is named "aws"',
      worldOf([aws, { ...backbone, name: 'aws' }]),
      move('aws'),
    ],
    [
      'There is no connection named "x" on old',
      worldOf([aws]),
      evacuate({ connections: { x: {} } }),
    ],
    ['`from` and `to` are both old', worldOf([aws]), evacuate({ to: 'old' })],
    ['aws has no side on far', worldOf([aws]), move('aws', { from: 'far' })],
    [
      'Say which with `from:`: old or far',
      worldOf([backbone], { far: { metro: 'DC' } }),
      move('backbone'),
    ],
    [
      'The other side of backbone is on far already',
      worldOf([backbone]),
      move('backbone', { from: 'old', to: 'far', farVlan: 9 }),
    ],
    [
      'backbone needs VLAN 110 on new, which tenant-110 has',
      worldOf([backbone, ...crowd]),
      move('backbone'),
    ],
    ['which a service token holds', worldOf([aws], { new: { reserved: [130] } }), move('aws')],
    [
      'backbone needs VLAN 110 on new, which aws is to have',
      worldOf([aws, backbone]),
      evacuate({ connections: { aws: { vlan: 110 } } }),
    ],
    [
      'replica needs 100 Mbps on new, which would have 50 Mbps spare',
      worldOf([backbone, replica, onNew(5, 9850)]),
      evacuate(),
    ],
    [
      'new is PENDING_CROSS_CONNECT',
      worldOf([backbone], { new: { state: 'PENDING_CROSS_CONNECT' } }),
      move('backbone'),
    ],
    ['new is locked', worldOf([backbone], { new: { locked: true } }), move('backbone')],
    ['aws is locked', worldOf([{ ...aws, locked: true }]), move('aws')],
    ['new is not Q-in-Q', worldOf([aws]), move('aws', { innerVlan: 5 })],
    [
      'new is untagged, so it takes no `vlan`',
      worldOf([aws], { new: untagged }),
      move('aws', { vlan: 5 }),
    ],
    [
      'aws is untagged, and new is not',
      worldOf([{ ...aws, a: { port: 'old' } }], { old: untagged }),
      move('aws'),
    ],
    [
      'aws cannot move in place: the dry run of a move was refused',
      worldOf([aws]),
      move('aws', { method: 'in-place' }),
    ],
    [
      'replica cannot move in place: its VLAN changes',
      worldOf([replica]),
      move('replica', { method: 'in-place', vlan: 9 }),
    ],
    [
      'keeps VLAN 310 on far until it is deleted',
      worldOf([backbone]),
      move('backbone', { vlan: 9 }),
    ],
    [
      'needs VLAN 420 on far, which replica has. Give it another `farVlan`',
      worldOf([backbone, replica]),
      move('backbone', { vlan: 9, farVlan: 420 }),
    ],
    [
      'backbone has all of far',
      worldOf([{ ...backbone, z: { port: 'far' } }], { far: untagged }),
      move('backbone', { vlan: 9 }),
    ],
    ['so it takes no `farVlan`', worldOf([aws]), move('aws', { farVlan: 9 })],
    ['only the customer who ordered it', worldOf([incoming]), move('incoming', { vlan: 9 })],
    ['backbone has used up its service token', worldOf([byToken]), move('backbone')],
    ['`key` names none of the `keys`', worldOf([aws]), move('aws', { key: 'constructor' })],
    ['The key [secret] is used up', worldOf([google]), move('gcp')],
    [
      'Another operation of this change moves the same side',
      worldOf([backbone]),
      move('backbone'),
      move('backbone', { method: 'replace' }),
    ],
    [
      'Two operations cannot both be carried out',
      worldOf([aws]),
      move('aws'),
      move('aws', { to: 'old' }),
    ],
    [
      'Both sides of backbone would move, and one of them needs a replacement',
      worldOf([backbone], { 'far-2': { metro: 'CH' } }),
      move('backbone', { to: 'far-2' }),
      move('backbone', { vlan: 9, farVlan: 9 }),
    ],
  ];
  for (const [words, world, ...operations] of cases) {
    test(words, async () => {
      expect((await planOf(world, ...operations)).blockers).toEqual([
        expect.stringContaining(words),
      ]);
    });
  }

  test('unless the account may buy, but only for a replacement', async () => {
    const { plan } = await benchOf(worldOf([backbone, aws]), { acceptPurchaseTerms: false });
    expect((await plan(move('aws'))).blockers).toEqual([
      expect.stringContaining('acceptPurchaseTerms'),
    ]);
    expect((await plan(move('backbone'))).blockers).toEqual([]);
  });

  test('when the order fails its dry run', async () => {
    const { plan, simulator } = await benchOf(worldOf([aws]));
    simulator.inject({ match: ({ query }) => 'dryRun' in query, fault: 'refused' });
    expect((await plan(move('aws'))).blockers).toEqual([
      expect.stringMatching(/failed its dry run.*EQ-3142501.*correlation id/),
    ]);
  });
});
