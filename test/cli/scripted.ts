/** A server that answers from a script, for replies that the real one cannot be made to give. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Change, Plan, Step } from '../../client/sdk/index.ts';

export type Reply = object | ((response: ServerResponse) => void);

export interface Scripted {
  url: string;
  token: string;
  env: Record<string, string>;
  /** The path of each request so far. */
  paths: string[];
  close(): Promise<void>;
}

/** Gives the replies in turn, and then the last one for ever. */
export async function serveReplies(...replies: Reply[]): Promise<Scripted> {
  const paths: string[] = [];
  const server = createServer((request, response) => {
    const reply = replies[Math.min(paths.length, replies.length - 1)];
    paths.push(request.url ?? '');
    if (typeof reply === 'function') reply(response);
    else response.end(JSON.stringify(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    token: 'token',
    env: { NETSAGA_URL: url, NETSAGA_TOKEN: 'token' },
    paths,
    async close() {
      server.closeAllConnections();
      await new Promise((closed) => server.close(closed));
    },
  };
}

export function aStep(id: string, overrides: Partial<Step> = {}): Step {
  return {
    id,
    operation: 0,
    account: 'main',
    kind: 'test.move',
    phase: 'cutover',
    action: 'write',
    summary: `Move ${id}`,
    fact: id,
    subject: null,
    before: null,
    after: null,
    needs: [],
    locks: [],
    reversibility: 'reversible',
    ...overrides,
  };
}

export function aPlan(steps: Step[], overrides: Partial<Plan> = {}): Plan {
  const empty = { blockers: [], notes: [], pointOfNoReturn: null, timing: {}, pins: [] };
  return { digest: 'd1', steps, ...empty, ...overrides };
}

export function aChange(overrides: Partial<Change> = {}): Change {
  return {
    version: 1,
    id: 'c1',
    title: 'A change',
    state: 'running',
    submittedBy: 'operator',
    submittedAt: '2027-01-15T15:00:00.000Z',
    request: { title: 'A change', operations: [] },
    plan: aPlan([aStep('a')]),
    progress: [],
    remains: [],
    timeline: [],
    ...overrides,
  };
}
