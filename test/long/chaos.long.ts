import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from '@jest/globals';
import { startApi } from '../../client/api/server.ts';
import { isFinal, Netsaga, type Change } from '../../client/sdk/index.ts';
import { hashOf } from '../../model/hash.ts';
import { DEFAULT_TASK_QUEUE as taskQueue } from '../../model/temporal.ts';
import { startSimulator } from '../../simulator/index.ts';
import { connect } from '../../worker/connection.ts';
import { Lifetime } from '../../worker/lifetime.ts';
import { createLogger } from '../../worker/log.ts';
import { upgrade } from '../megaport/support.ts';
import { createNamespace, createSite, eventually, temporalAddress } from '../support/index.ts';

const CHANGES = Number(process.env.CHAOS_CHANGES ?? 300);
const FAULTS = ['error-before', 'reply-lost', 'late-effect', 'throttled', 'expired-token'] as const;
const KILL_EVERY_MS = 20_000;
const TIMEOUT_MS = 3_600_000;

const sites = Array.from({ length: CHANGES }, (_, index) => ({
  edge: `edge-${index}`,
  far: `far-${index}`,
  vxc: `vxc-${index}`,
}));
const world = {
  megaport: {
    ports: sites.flatMap(({ edge, far }) => [{ name: edge, speed: '1G' }, { name: far }]),
    vxcs: sites.map(({ edge, far, vxc }) => ({ name: vxc, a: { port: edge, vlan: 100 }, b: far })),
  },
};

it(
  `keeps the promise for ${CHANGES} changes at once, with 5% of requests failing and a worker killed every 20 s`,
  async () => {
    const lifetime = new Lifetime();
    try {
      const simulator = lifetime.add(await startSimulator({ world, settleMs: 1000 }));
      const { megaport } = simulator;
      const before = megaport.snapshot();
      FAULTS.forEach((fault, lot) => {
        const match = () => parseInt(hashOf(simulator.requests.length, 6), 16) % 100 === lot;
        simulator.inject({ match, fault, times: Infinity });
      });

      // Two cores cannot answer this many changes within the simulator's usual seconds.
      const timing = {
        sendWithin: '30s',
        requestTimeout: '20s',
        settle: '20s',
        recovery: '1m',
        patience: '10m',
        statusLag: '0s',
        poll: '2s',
      };
      const accounts = { megaport: { ...simulator.config().accounts.megaport, timing } };
      const policy = { standardChanges: [{ name: 'Upgrades', operations: ['megaport'] }] };
      const site = lifetime.add(await createSite({ accounts, policy, workers: 2 }));
      const [address, namespace] = [temporalAddress(), await createNamespace()];
      const env = {
        TEMPORAL_ADDRESS: address,
        TEMPORAL_NAMESPACE: namespace,
        NETSAGA_LOG_LEVEL: 'error',
      };
      const workers = [site.spawn(['worker'], { env }), site.spawn(['worker'], { env })];
      const client = await connect({ address, namespace });
      lifetime.add(client.connection);
      const logger = createLogger('silent');
      const { url } = lifetime.add(
        await startApi({ client, taskQueue, token: 'token', logger, port: 0, patienceMs: 120_000 }),
      );
      const netsaga = new Netsaga({ url, token: 'token', timeoutMs: 300_000 });
      await Promise.all(workers.map((worker) => worker.printed(/is running/)));

      let kills = 0;
      const killer = setInterval(() => {
        void workers.shift()!.stop('SIGKILL');
        workers.push(site.spawn(['worker'], { env }));
        kills += 1;
      }, KILL_EVERY_MS);
      lifetime.add({ close: () => clearInterval(killer) });

      const startedAt = Date.now();
      await Promise.all(
        sites.map(({ edge }) =>
          eventually(
            () => netsaga.submit(upgrade({ port: edge }), { id: edge }).catch(() => undefined),
            { timeoutMs: TIMEOUT_MS },
          ),
        ),
      );
      const hasHalted = ({ state }: Pick<Change, 'state'>) =>
        isFinal(state) || state === 'needs-attention';
      for (let halted = 0; halted < CHANGES; await sleep(5000)) {
        halted = (await netsaga.list({ limit: CHANGES })).changes.filter(hasHalted).length;
      }
      clearInterval(killer);
      await simulator.idle();

      const endings: Record<string, number> = {};
      const { ports } = megaport.snapshot();
      for (const { edge, vxc } of sites) {
        const { state, attention } = await netsaga.get(edge);
        endings[state] = (endings[state] ?? 0) + 1;
        const old = before.ports.find(({ name }) => name === edge)!;
        const bought = ports
          .slice(before.ports.length)
          .filter(({ name }) => name.split(' ')[0] === edge);
        const { up, status, ends } = megaport.service(vxc);
        const seen = {
          edge,
          state,
          why: attention?.reasons,
          bought: bought.length,
          up,
          status,
          on: ends[0]?.portUid,
          old: megaport.port(old.uid).status,
        };
        expect(seen).toMatchObject({ up: true, status: 'LIVE' });
        // The only reason to stop is an order that may have been placed.
        expect(seen).toMatchObject(
          state === 'completed'
            ? { bought: 1, on: bought[0]?.uid, old: 'DECOMMISSIONED' }
            : {
                why: [expect.stringContaining('may have been placed')],
                bought: 0,
                on: old.uid,
                old: 'LIVE',
              },
        );
      }
      expect(megaport.harms).toEqual([]);
      const faults = simulator.requests.filter(({ fault }) => fault).length;
      const seconds = Math.round((Date.now() - startedAt) / 1000);
      process.stdout.write(
        `Chaos: ${JSON.stringify({ endings, requests: simulator.requests.length, faults, kills, seconds })}\n`,
      );
    } finally {
      await lifetime.close();
    }
  },
  TIMEOUT_MS,
);
