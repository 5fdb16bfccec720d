import type { ServerResponse } from 'node:http';
import { afterEach, expect, test } from '@jest/globals';
import { Netsaga, type ChangeInput, type WatchOptions } from '../../client/sdk/index.ts';
import { aChange, serveReplies, type Reply, type Scripted } from './scripted.ts';

const REQUEST: ChangeInput = {
  title: 'Upgrade',
  operations: [{ kind: 'megaport.replace-port', port: 'syd-edge-1', speed: '10G' }],
};

let server: Scripted;
afterEach(() => server.close());

async function answering(...replies: Reply[]): Promise<Netsaga> {
  server = await serveReplies(...replies);
  return new Netsaga(server);
}

async function statesSeen(netsaga: Netsaga, options?: WatchOptions): Promise<string[]> {
  const states: string[] = [];
  for await (const { state } of netsaga.watch('c1', options)) states.push(state);
  return states;
}

const hangUp = (response: ServerResponse): void => void response.destroy();
const badGateway = (response: ServerResponse): void => void response.writeHead(502).end('<html>');

test('submit keeps asking while the change is being planned', async () => {
  const planning = aChange({ state: 'planning', plan: null });
  const netsaga = await answering(planning, planning, aChange({ state: 'awaiting-approval' }));
  expect((await netsaga.submit(REQUEST)).state).toBe('awaiting-approval');
  expect(server.paths).toEqual(['/v1/changes', '/v1/changes/c1', '/v1/changes/c1']);
});

test('watch yields only differences, rides out an outage, and stops for attention', async () => {
  const stopped = aChange({ state: 'needs-attention' });
  const netsaga = await answering(aChange(), aChange(), hangUp, badGateway, stopped);
  const outages: string[] = [];
  const states = await statesSeen(netsaga, { onOutage: ({ code }) => outages.push(code) });
  expect(states).toEqual(['running', 'needs-attention']);
  expect(outages).toEqual(['unreachable']);
});

test('watch gives up on an outage that lasts', async () => {
  const netsaga = await answering(aChange(), hangUp);
  await expect(statesSeen(netsaga, { outageMs: 100 })).rejects.toMatchObject({
    code: 'unreachable',
  });
});

test('a server that never answers is a timeout', async () => {
  server = await serveReplies(() => undefined);
  const netsaga = new Netsaga({ ...server, timeoutMs: 50 });
  await expect(netsaga.get('c1')).rejects.toMatchObject({ code: 'timeout' });
});

test('an amendment has as long as a plan', async () => {
  server = await serveReplies(() => undefined);
  const netsaga = new Netsaga({ ...server, timeoutMs: 600_000, planningTimeoutMs: 50 });
  await expect(netsaga.amend('c1', REQUEST)).rejects.toMatchObject({ code: 'timeout' });
});

test('a reply of the wrong shape is an error', async () => {
  const netsaga = await answering({ id: 'c1' });
  await expect(netsaga.get('c1')).rejects.toMatchObject({ code: 'bad-reply' });
});

test('names cannot alter a URL', async () => {
  const netsaga = await answering({ accounts: [] });
  for (const id of ['..', 'c1/approve', 'c1?x', '']) {
    await expect(netsaga.cancel(id)).rejects.toMatchObject({ code: 'invalid' });
  }
  await netsaga.inventory({ account: 'a&b=c#d' });
  expect(server.paths).toEqual(['/v1/inventory?account=a%26b%3Dc%23d']);
});
