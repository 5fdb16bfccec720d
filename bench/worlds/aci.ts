import type { WorldInput } from '../../simulator/index.ts';

export const OLD_PORT = '101/eth1/1';
export const NEW_PORT = '102/eth1/1';

/** As many EPGs as there are VLANs, each bound to the old port. Each port has an AAEP of its own. */
export function fabricWith(vlans: number[]): WorldInput {
  const domains = ['servers'];
  return {
    aci: {
      pools: [{ name: 'servers', vlans: ['1-4094'] }],
      domains: [{ name: 'servers', pool: 'servers' }],
      aaeps: ['old', 'new'].map((name) => ({ name, domains })),
      ports: [
        { name: OLD_PORT, aaep: 'old' },
        { name: NEW_PORT, aaep: 'new' },
      ],
      epgs: vlans.map((vlan) => ({
        name: `shop/store/vlan${vlan}`,
        domains,
        bindings: [{ port: OLD_PORT, vlan }],
      })),
    },
  };
}

export function vlansFor(bindings: number): number[] {
  return Array.from({ length: bindings }, (_, index) => 100 + index);
}
