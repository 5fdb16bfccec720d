/** The two ITSMs' clients against the simulator, over HTTP and with no Temporal. */
import { afterEach, beforeEach, describe, expect, it } from '@jest/globals';
import type { Itsm } from '../../activities/itsm/itsm.ts';
import { connectSystems } from '../../activities/itsm/systems.ts';
import { moveTicket, postNote, readTicket } from '../../activities/itsm/tickets.ts';
import { Visit } from '../../activities/visit.ts';
import { configSchema } from '../../model/config.ts';
import { readDocument } from '../../model/document/index.ts';
import { startSimulator, type Simulator } from '../../simulator/index.ts';
import { examineItsms } from '../../worker/doctor.ts';
import { Lifetime } from '../../worker/lifetime.ts';

const visit = new Visit(new AbortController().signal, Infinity);
const END = {
  to: 'end',
  at: '2027-01-15T16:30:00.000Z',
  code: 'successful',
  summary: 'Done.',
} as const;
const NO_PASSWORD = { username: undefined, password: undefined };

let lifetime: Lifetime;
let simulator: Simulator;
beforeEach(async () => {
  lifetime = new Lifetime();
  simulator = lifetime.add(await startSimulator());
});
afterEach(() => lifetime.close());

function configOf(name: 'servicenow' | 'jira', overrides: object = {}) {
  return configSchema.parse({
    itsm: { [name]: { ...simulator.config().itsm[name], ...overrides } },
  });
}

function connect(name: 'servicenow' | 'jira', overrides: object = {}): Itsm {
  return lifetime.add(connectSystems(configOf(name, overrides).itsm)[0]!.itsm);
}

function scheduled(name: 'servicenow' | 'jira'): string {
  const { servicenow, jira } = simulator;
  const key = name === 'jira' ? jira.create({ summary: 'A' }) : servicenow.create({});
  if (name === 'jira') jira.move(key, 'Planning');
  else servicenow.move(key, 'Assess');
  simulator[name].approve(key, 'Chair');
  return key;
}

const writes = () => simulator.requests.filter(({ isWrite }) => isWrite);

describe.each(['servicenow', 'jira'] as const)('%s', (name) => {
  it('names approvers as the config does, and only where it trusts them', async () => {
    const key = scheduled(name);
    const people = { chair: 'bo', 'chair@example.com': 'bo' };
    expect(
      (await readTicket(connect(name, { people }), key, visit))?.approvals?.at(-1),
    ).toMatchObject({ by: 'bo' });
    expect(await readTicket(connect(name, { trustApprovals: false }), key, visit)).toMatchObject({
      stage: 'scheduled',
      approvals: undefined,
    });
  });

  it('tells a missing ticket from wrong credentials, and does not try those again', async () => {
    const key = name === 'jira' ? 'NET-404' : 'CHG0000404';
    expect(await readTicket(connect(name), key, visit)).toBeNull();
    const wrong = connect(name, { [name === 'jira' ? 'token' : 'password']: 'not-the-secret' });
    await expect(readTicket(wrong, key, visit)).rejects.toMatchObject({ errorClass: 'denied' });
    const { length } = simulator.requests;
    await expect(readTicket(wrong, key, visit)).rejects.toThrow('check the credentials');
    expect(simulator.requests).toHaveLength(length);
  });

  it('has its credentials checked by the doctor, who writes nothing', async () => {
    expect(await examineItsms(configOf(name))).toMatchObject([{ result: 'ok' }]);
    const wrong = configOf(name, { [name === 'jira' ? 'token' : 'password']: 'not-the-secret' });
    expect(await examineItsms(wrong)).toMatchObject([
      { result: 'problem', text: expect.stringContaining('check the credentials under `itsm`') },
    ]);
    expect(writes()).toEqual([]);
  });

  it('posts a long note in parts, and each of them once', async () => {
    const [itsm, key] = [connect(name), scheduled(name)];
    const lines = Array.from(
      { length: 2500 },
      (_unused, index) => `Step ${index} moves "a VXC" to the new port`,
    );
    const lost = simulator.inject({
      match: ({ isWrite }) => isWrite,
      skip: 4,
      fault: 'reply-lost',
    });
    await expect(postNote(itsm, key, 'm1', lines.join('\n'), visit)).rejects.toMatchObject({
      errorClass: 'unknown',
    });
    await postNote(itsm, key, 'm1', lines.join('\n'), visit);
    const notes =
      name === 'jira' ? simulator.jira.get(key).comments : simulator.servicenow.get(key).workNotes;
    expect(notes.flatMap(({ text }) => text.match(/^Step.*/gm))).toEqual(lines);
    expect([lost.hits, writes().length]).toEqual([1, notes.length]);
  });

  it('moves a ticket once, does not believe a 200, and never moves one past its approval', async () => {
    const [itsm, key] = [connect(name), scheduled(name)];
    simulator.inject({ match: ({ isWrite }) => isWrite, fault: 'ignored' });
    await expect(moveTicket(itsm, key, END, visit)).rejects.toThrow(
      'took the update, and left the ticket',
    );
    expect(await moveTicket(itsm, key, END, visit)).toEqual({ stage: 'closed' });
    expect(await moveTicket(itsm, key, END, visit)).toEqual({ stage: 'closed' });
    const draft =
      name === 'jira' ? simulator.jira.create({ summary: 'B' }) : simulator.servicenow.create({});
    expect(await moveTicket(itsm, draft, END, visit)).toEqual({ stage: 'draft' });
    expect(writes()).toHaveLength(4);
  });

  it('lists every open ticket, with a version that changes when it does', async () => {
    const itsm = connect(name);
    const keys = Array.from({ length: 7 }, () => scheduled(name));
    const list = async () => {
      const versions = new Map<string, string>();
      for await (const [key, version] of itsm.list(visit)) versions.set(key, version);
      return versions;
    };
    const before = await list();
    await moveTicket(itsm, keys[0]!, END, visit);
    await postNote(itsm, keys[1]!, 'm1', 'Hello', visit);
    const after = await list();
    expect([[...before.keys()], [...after.keys()]]).toEqual([keys, keys.slice(1)]);
    expect(keys.filter((key) => before.get(key) !== after.get(key))).toEqual(keys.slice(0, 2));
  });
});

describe('ServiceNow', () => {
  it.each([{ apiKey: 'demo' }, { clientId: 'demo', clientSecret: 'demo' }])(
    'is read with %j, and its dates as UTC',
    async (credentials) => {
      const fields = { start_date: '2027-01-15 16:00:00', end_date: '2027-01-15 18:00:00' };
      const key = simulator.servicenow.create({ ...fields, u_netsaga_change: 'soon' });
      simulator.inject({ match: ({ method }) => method === 'GET', fault: 'expired-token' });
      const itsm = connect('servicenow', {
        ...NO_PASSWORD,
        ...credentials,
        field: 'u_netsaga_change',
      });
      const ticket = await readTicket(itsm, key, visit);
      expect([ticket?.dates?.span.opensAt, ticket?.file?.problems.length]).toEqual([
        Date.UTC(2027, 0, 15, 16),
        1,
      ]);
    },
  );

  it('has the doctor name a field that it does not show', async () => {
    scheduled('servicenow');
    expect(await examineItsms(configOf('servicenow', { field: 'u_misspelt' }))).toMatchObject([
      { check: 'ServiceNow', result: 'problem', text: expect.stringContaining('u_misspelt') },
    ]);
  });

  it('passes over an approver whom it may not read', async () => {
    const key = scheduled('servicenow');
    delete simulator.servicenow.get(key).approvals[0]!['approver.user_name'];
    const ticket = await readTicket(connect('servicenow'), key, visit);
    expect(ticket?.approvals).toMatchObject([{ by: 'chair' }]);
  });

  it('takes a sleeping instance for an outage, and a note that was passed over for a refusal', async () => {
    const [itsm, key] = [connect('servicenow'), scheduled('servicenow')];
    simulator.inject({ match: () => true, fault: 'transient' });
    await expect(readTicket(itsm, key, visit)).rejects.toMatchObject({ errorClass: 'passing' });
    simulator.inject({ match: ({ isWrite }) => isWrite, fault: 'ignored' });
    await expect(postNote(itsm, key, 'm1', 'Hello', visit)).rejects.toThrow(
      'may read and write work_notes',
    );
  });

  it('is simulated with its rules: no state is skipped, none is left on hold, and closing needs a code', () => {
    const { servicenow } = simulator;
    const key = scheduled('servicenow');
    expect(() => servicenow.move(key, 'Review')).toThrow('Check State Transition');
    expect(() => servicenow.edit(key, { on_hold: 'true', state: '-1' })).toThrow(
      'Check State Transition',
    );
    servicenow.move(key, 'Implement');
    servicenow.move(key, 'Review');
    expect(() => servicenow.move(key, 'Closed')).toThrow('Check State Transition');
  });
});

it('Jira says which transition its workflow lacks', async () => {
  const itsm = connect('jira', { statuses: { review: [] } });
  await expect(moveTicket(itsm, scheduled('jira'), END, visit)).rejects.toThrow(
    'no transition from "Implementing" to "Completed"',
  );
});

it.each([
  [
    'itsm: { servicenow: { url: "https://example.com", username: a } }',
    'Expected one of: `clientId`',
  ],
  ['webhooks: { generic: { secret: hunter2hunter2 } }', 'Expected whsec_'],
  ['policy: { requireTicket: [megaprot] }', 'There is no such account'],
  ['webhooks: { jira: {} }', 'Expected `secret`, `token` or both'],
  ['notifications: [{ type: slack, url: hunter2hunter2 }]', 'http or https URL'],
])('the config %s is refused, without repeating a secret', (source, words) => {
  const reading = JSON.stringify(readDocument(source, configSchema, { confidential: true }));
  expect(reading).toContain(words);
  expect(reading).not.toContain('hunter2');
});
