import { afterEach, expect, test } from '@jest/globals';
import { describeAgainst, startRecorder, type Recorder } from '../openapi/index.ts';
import { callerOf, REFUSALS, REFUSING_WORLD } from './calls.ts';
import { createVlan, deleteVlan, setNetwork, uuidOf, VLANS, Workbench } from './workbench.ts';

/** A port with no native VLAN, and a page with none before or after it. */
const deviations = { nullable: ['Port.native_virtual_network', 'Meta.next', 'Meta.previous'] };

describeAgainst('equinix-metal-v1.openapi.json', deviations, (specification) => {
  let recorder: Recorder;
  afterEach(() => recorder.close());

  const problems = () => [
    ...new Set(recorder.exchanges.flatMap((exchange) => specification.problemsIn(exchange))),
  ];

  test('every call that netsaga makes, and its reply', async () => {
    const others = Array.from({ length: 100 }, (_, n) => ({ hostname: `web-${n}` }));
    const bench = await Workbench.start({
      vlans: VLANS,
      devices: [...others, { hostname: 'db-1', elasticIps: ['203.0.113.9'] }],
    });
    recorder = await startRecorder(bench.simulator.url);
    await bench.configure({ apiUrl: `${recorder.url}/metal/v1` });

    await bench.apply(
      createVlan(1200, { description: 'storage' }),
      setNetwork({
        mode: 'layer2-individual',
        ports: { eth1: { attach: [1000, 1200], native: 1200 } },
      }),
    );
    await bench.apply(
      setNetwork({ mode: 'layer3', ports: { eth1: { detach: 'all' } } }),
      deleteVlan(1200),
    );

    expect(problems()).toEqual([]);
    expect(new Set(recorder.exchanges.map((each) => specification.endpointOf(each)))).toEqual(
      new Set([
        'GET /devices/{id}',
        'GET /projects/{id}/devices',
        'GET /projects/{id}/virtual-networks',
        'POST /projects/{id}/virtual-networks',
        'DELETE /virtual-networks/{id}',
        'POST /ports/{id}/bond',
        'POST /ports/{id}/disbond',
        'POST /ports/{id}/convert/layer-2',
        'POST /ports/{id}/convert/layer-3',
        'POST /ports/{id}/assign',
        'POST /ports/{id}/unassign',
        'POST /ports/{id}/native-vlan',
        'DELETE /ports/{id}/native-vlan',
      ]),
    );
  });

  test("the simulator's refusals, and the reads that netsaga does not make", async () => {
    const bench = await Workbench.start({
      ...REFUSING_WORLD,
      vlans: VLANS.map((vlan) => ({ ...vlan, gateway: true })),
    });
    recorder = await startRecorder(bench.simulator.url);
    const call = callerOf(bench, recorder.url);

    for (const [refused, body] of REFUSALS) await call(refused, body);
    await call('GET db-2/eth1');
    await call(`GET /virtual-networks/${uuidOf(1000)}`);
    await call(`GET /devices/${uuidOf(1000)}`);
    await bench.configure({ apiUrl: `${recorder.url}/metal/v1`, token: 'not-the-token' });
    await expect(bench.inventory()).rejects.toThrow('401');

    expect(problems()).toEqual([]);
    expect(new Set(recorder.exchanges.map(({ status }) => status))).toEqual(
      new Set([200, 401, 403, 422]),
    );
  });
});
