import { isDeepStrictEqual } from 'node:util';
import type { Simulator } from '../../simulator/index.ts';
import type { Case } from '../case.ts';
import { fabricWith, NEW_PORT, OLD_PORT, vlansFor } from '../worlds/aci.ts';

const vlans = vlansFor(500);

function problemsIn({ aci }: Simulator): string[] {
  return [
    ...(isDeepStrictEqual(aci.vlansOn(NEW_PORT), vlans) ? [] : ['The new port lacks a VLAN.']),
    ...aci.vlansOn(OLD_PORT).map((vlan) => `VLAN ${vlan} is still on the old port.`),
    ...aci.faults().map((dn) => `There is a fault: ${dn}`),
    ...aci.harms.map(({ kind, vlan }) => `Harm to VLAN ${vlan}: ${kind}.`),
  ];
}

export const benchCase: Case = {
  description: `move ${vlans.length} static bindings (latency 100 ms, settle 3 s)`,
  simulator: { latencyMs: 100, settleMs: 3000, world: fabricWith(vlans) },
  request: {
    title: 'Move the servers to the new leaf',
    operations: [{ kind: 'aci.move-bindings', from: OLD_PORT, to: NEW_PORT }],
  },
  stage: (simulator) => () => problemsIn(simulator),
  maxSeconds: 30,
  maxRequests: 99,
};
