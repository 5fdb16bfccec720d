/** A real `netsaga up`, logging all that it can, whose every credential is a recognisable word. */
import { once } from 'node:events';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { request } from 'undici';
import { dataConverter } from '../../worker/codec.ts';
import { connect } from '../../worker/connection.ts';
import { EMBEDDED_NAMESPACE } from '../../worker/embedded/server.ts';
import { Lifetime } from '../../worker/lifetime.ts';
import { startSimulator } from '../../simulator/index.ts';
import { call } from '../api/http.ts';
import { changeOf, upgrade } from '../megaport/support.ts';
import { createSite, runCli } from '../support/index.ts';

const PLANTED = /planted-[a-z]+-[a-z]+/gi;
const lifetime = new Lifetime();
afterAll(() => lifetime.close());

/** The simulator knows only `demo`, so this swaps the words, and notes each credential as sent. */
async function startInterpreter(target: string) {
  const seen = new Set<string>();
  const state = { seen, url: '', swaps: true };
  const swap = (words: string) =>
    words.replace(PLANTED, (word) => (seen.add(word) && state.swaps ? 'demo' : 'wrong'));
  const server = createServer(async (incoming, outgoing) => {
    const { authorization = '', cookie = '' } = incoming.headers;
    const [scheme, credential = ''] = authorization.split(' ');
    seen.add(credential).add(cookie.replace(/^[^=]*=/, ''));
    const headers = {
      ...JSON.parse(swap(JSON.stringify(incoming.headers))),
      ...(scheme === 'Basic' && { authorization: `Basic ${btoa(swap(atob(credential)))}` }),
      'content-length': undefined,
    };
    const body = swap(await text(incoming)) || undefined;
    await request(target + incoming.url, { method: incoming.method, headers, body }).then(
      async (reply) =>
        outgoing.writeHead(reply.statusCode, reply.headers).end(await text(reply.body)),
      () => outgoing.destroy(),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  lifetime.add({ close: async () => server.close().closeAllConnections() });
  state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return state;
}

/** Every string and every payload in a value, the compressed ones expanded. */
async function decoded(value: unknown): Promise<string> {
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (typeof value !== 'object' || value === null) return String(value);
  const isPayload = 'metadata' in value && 'data' in value;
  const [plain] = isPayload
    ? await dataConverter.payloadCodecs![0]!.decode([value as never])
    : [value];
  return (await Promise.all(Object.values(plain!).map(decoded))).join('\n');
}

async function historiesAt(address: string): Promise<string> {
  const client = await connect({ address, namespace: EMBEDDED_NAMESPACE });
  lifetime.add(client.connection);
  const all: string[] = [];
  for await (const { history } of client.workflow.list().intoHistories()) {
    all.push(await decoded(history));
  }
  return all.join('\n');
}

test('no secret reaches a history, a log, a report, a reply or the data folder', async () => {
  const simulator = lifetime.add(await startSimulator({ settleMs: 50 }));
  const vendors = await startInterpreter(simulator.url);
  const planted: string[] = [];
  const accounts = Object.entries(simulator.config().accounts).map(([name, account]) => {
    const secrets = Object.keys(account).filter((key) => /key|token|password|secret/i.test(key));
    const own = secrets.filter((key) => account[key] === 'demo');
    expect({ name, hasSecrets: own.length > 0 }).toEqual({ name, hasSecrets: true });
    planted.push(...own.map((key) => `planted-${name}-${key}`));
    const moved = JSON.parse(JSON.stringify(account).replaceAll(simulator.url, vendors.url));
    return [
      name,
      { ...moved, ...Object.fromEntries(own.map((key) => [key, `planted-${name}-${key}`])) },
    ];
  });

  const { token, hash } = JSON.parse((await runCli(['token', 'create', '--json'])).stdout);
  const site = lifetime.add(await createSite());
  const config = {
    accounts: Object.fromEntries(accounts),
    users: { noc: { roles: ['admin'], tokens: [hash] } },
    policy: { standardChanges: [{ name: 'All', operations: ['megaport', 'metal', 'aci'] }] },
  };
  await writeFile(join(site.folder, 'netsaga.yaml'), JSON.stringify(config));
  const up = await site.up({ env: { NETSAGA_TOKEN: token, NETSAGA_LOG_LEVEL: 'trace' } });
  const [, address] = await up.printed(/Temporal +(127[\d.:]+)/);
  const whoami = await site.run(['whoami'], { env: { NETSAGA_TOKEN: token } });
  expect(whoami.stdout).toMatch(/^noc: .*admin\n$/);

  // Errors are where secrets slip out, so each vendor fails in several ways.
  for (const vendor of Object.keys(config.accounts)) {
    for (const fault of ['error-before', 'reply-lost', 'expired-token'] as const) {
      simulator.inject({ match: (each) => each.vendor === vendor && each.method === 'GET', fault });
    }
  }
  const change = changeOf(
    ...upgrade().operations,
    { kind: 'metal.set-network', device: 'db-1', mode: 'hybrid' },
    { kind: 'aci.attach-domain', aaep: 'aaep1', domain: 'physical-domain' },
  );
  await up.netsaga.submit(change, { id: 'done' });
  await up.until('done', 'completed');

  const lines = ['', '/done', '/done/check', '/done/report'].map((path) => `/changes${path}`);
  const read = (paths: string[]) => Promise.all(paths.map((path) => call(up, `GET /v1${path}`)));
  const replies: unknown[] = await read([...lines, '/inventory', '/locks', '/me']);
  expect(replies).toMatchObject(replies.map(() => ({ status: 200 })));

  vendors.swaps = false;
  simulator.inject({ match: (each) => each.method === 'GET', fault: 'expired-token', times: 100 });
  const denied = await read(
    Object.keys(config.accounts).map((each) => `/inventory?account=${each}`),
  );
  expect(denied).toMatchObject(denied.map(() => ({ status: 502 })));
  expect(await up.netsaga.submit(change, { id: 'denied' })).toHaveProperty(
    'state',
    'needs-attention',
  );
  replies.push(denied, await read(['/changes/denied', '/changes/denied/report']));

  const histories = await historiesAt(address!);
  const { stdout, stderr } = await up.stop();
  const entries = await readdir(site.home, { withFileTypes: true });
  const files = entries.filter((each) => each.isFile()).map(({ name }) => join(site.home, name));
  const places = {
    histories,
    log: stdout + stderr,
    replies: JSON.stringify(replies),
    folder: (await Promise.all(files.map((file) => readFile(file, 'latin1')))).join(),
  };
  // The search would find what is there, and the secrets were really in use.
  expect(histories).toContain('Move VXC syd-aws-prod');
  expect(places.log).toContain('"level":"debug"');
  expect([...vendors.seen]).toEqual(expect.arrayContaining(planted));

  const secrets = [...vendors.seen, token, hash].filter(Boolean);
  const leaks = Object.entries(places).flatMap(([place, content]) =>
    secrets.filter((secret) => content.includes(secret)).map((secret) => `${secret} in ${place}`),
  );
  expect(leaks).toEqual([]);
});
