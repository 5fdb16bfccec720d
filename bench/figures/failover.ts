/** A worker is killed as its second move reaches the vendor, with another worker running. */
import { startSimulator, type LoggedRequest } from '../../simulator/index.ts';
import { alone, judge } from '../figure.ts';
import { startSite, unattended } from '../site.ts';

export function failover(): Promise<boolean> {
  return alone(async (lifetime) => {
    const simulator = lifetime.add(await startSimulator({ latencyMs: 100, settleMs: 3000 }));
    const timing = {
      sendWithin: '30s',
      requestTimeout: '30s',
      settle: '10s',
      statusLag: '0s',
      poll: '300ms',
    };
    const megaport = { ...simulator.config().accounts.megaport, timing };
    const site = await startSite(lifetime, {
      accounts: { megaport },
      policy: unattended('megaport'),
    });
    const first = await site.start(['worker'], 'is running');

    let moves = 0;
    let killedAt = Infinity;
    simulator.onRequest(async ({ isWrite }) => {
      if (!isWrite || ++moves !== 2) return;
      // Held here until the second worker is up, so that the write is certain to be the first's.
      await site.start(['worker'], 'is running');
      first.kill('SIGKILL');
      killedAt = Date.now();
    });
    const operation = { kind: 'megaport.evacuate', from: 'syd-edge-1', to: 'syd-core-1' } as const;
    const { id } = await site.netsaga.submit({ title: 'Evacuate', operations: [operation] });
    await site.ended(id);

    const later = simulator.requests.filter(({ time }) => time > killedAt + 100);
    const secondsTo = (request?: LoggedRequest): number =>
      ((request?.time ?? NaN) - killedAt) / 1000;
    const isWithin = judge([
      { name: 'to the next vendor request, seconds', value: secondsTo(later[0]), max: 10 },
      { name: 'to the next write, seconds', value: secondsTo(later.find((each) => each.isWrite)) },
    ]);
    return isWithin && (await site.netsaga.get(id)).state === 'completed';
  });
}
