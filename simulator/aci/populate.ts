/** Builds the managed objects that a world describes. */
import { VERSION } from './auth.ts';
import { parentOf, type Attributes } from './names.ts';
import { Tree } from './tree.ts';
import type { AciWorld } from './world.ts';

type Put = (dn: string, attributes?: Attributes) => void;

const PORTS_PER_LEAF = 48;
const DOMAIN_PREFIXES = {
  physical: 'phys-',
  l2: 'l2dom-',
  l3: 'l3dom-',
  vmware: 'vmmp-VMware/dom-',
};
const STANDING = ['infra/funcprof', 'fabric', 'backupst', 'vmmp-VMware', 'tn-common'];

export function epgDn(name: string): string {
  return name.replace(/(.*)\/(.*)\/(.*)/, 'uni/tn-$1/ap-$2/epg-$3');
}

export function pathDn(port: string): string {
  const [, leaves = '', fex, name = ''] = /^([\d-]+)\/(?:fex(\d+)\/)?(.*)$/.exec(port) ?? [];
  const container = `${leaves.includes('-') ? 'protpaths' : 'paths'}-${leaves}`;
  return `topology/pod-1/${container}${fex ? `/extpaths-${fex}` : ''}/pathep-[${name}]`;
}

export function populate(world: AciWorld): Tree {
  const tree = new Tree();
  const put: Put = (dn, attributes) => {
    const parent = parentOf(dn);
    if (parent && !tree.get(parent)) put(parent);
    tree.merge(dn, attributes);
  };
  for (const dn of STANDING) put(`uni/${dn}`);
  put('uni/infra/settings', {
    validateOverlappingVlans: world.validateOverlappingVlans ? 'yes' : 'no',
  });
  put('topology/pod-1/node-1/sys', { role: 'controller', version: VERSION });
  putPoolsAndDomains(world, put);
  putPorts(world, put);
  putAaepsAndEpgs(world, put);
  return tree;
}

function domainDn({ domains }: AciWorld, name: string): string {
  const type = domains.find((domain) => domain.name === name)?.type ?? 'physical';
  return `uni/${DOMAIN_PREFIXES[type]}${name}`;
}

function putPoolsAndDomains(world: AciWorld, put: Put): void {
  const poolDns = new Map<string, string>();
  for (const { name, allocation, vlans } of world.pools) {
    const dn = `uni/infra/vlanns-[${name}]-${allocation}`;
    poolDns.set(name, dn);
    put(dn);
    for (const [from = '', to = from] of vlans.map((range) => String(range).split('-'))) {
      put(`${dn}/from-[vlan-${from}]-to-[vlan-${to}]`);
    }
  }
  for (const { name, type, pool, l2outs, l3outs } of world.domains) {
    const dn = `uni/${DOMAIN_PREFIXES[type]}${name}`;
    put(dn);
    if (pool) put(`${dn}/rsvlanNs`, { tDn: poolDns.get(pool) ?? '' });
    for (const l2out of l2outs) put(`uni/tn-common/l2out-${l2out}/rsl2DomAtt`, { tDn: dn });
    for (const l3out of l3outs) put(`uni/tn-common/out-${l3out}/rsl3DomAtt`, { tDn: dn });
  }
}

/** Each leaf has one profile, and each port one selector. Bundles take the leaf's last ports. */
function putPorts({ ports }: AciWorld, put: Put): void {
  const bundled = new Map<string, number>();
  for (const { name: port, aaep } of ports) {
    const [, leaves = '', name = ''] = /^([\d-]+)\/(.*)$/.exec(port) ?? [];
    if (name.startsWith('fex')) {
      put(pathDn(port), { lagT: 'not-aggregated' });
      continue;
    }
    const [, card = '1', number] = /^eth(\d+)\/(\d+)$/.exec(name) ?? [];
    const label = number ? port.replaceAll('/', '-') : name;
    const group = `uni/infra/funcprof/${number ? 'accportgrp' : 'accbundle'}-${label}`;
    const lagT = leaves.includes('-') ? 'node' : 'link';
    put(group, number ? {} : { lagT });
    put(pathDn(port), { lagT: number ? 'not-aggregated' : lagT });
    if (aaep) put(`${group}/rsattEntP`, { tDn: `uni/infra/attentp-${aaep}` });

    for (const leaf of leaves.split('-')) {
      if (!bundled.has(leaf)) putLeaf(leaf, put);
      const taken = bundled.get(leaf) ?? 0;
      bundled.set(leaf, number ? taken : taken + 1);
      const member = number ?? String(PORTS_PER_LEAF - taken);
      const selector = `uni/infra/accportprof-leaf${leaf}/hports-${label}-typ-range`;
      put(`${selector}/portblk-1`, {
        fromCard: card,
        toCard: card,
        fromPort: member,
        toPort: member,
      });
      put(`${selector}/rsaccBaseGrp`, { tDn: group });
    }
  }
}

function putLeaf(leaf: string, put: Put): void {
  const profile = `uni/infra/nprof-leaf${leaf}`;
  put(`${profile}/leaves-leaf${leaf}-typ-range/nodeblk-1`, { from_: leaf, to_: leaf });
  put(`${profile}/rsaccPortP-[uni/infra/accportprof-leaf${leaf}]`);
  for (let port = 1; port <= PORTS_PER_LEAF; port += 1) {
    put(pathDn(`${leaf}/eth1/${port}`), { lagT: 'not-aggregated' });
  }
}

function putAaepsAndEpgs(world: AciWorld, put: Put): void {
  for (const { name, domains, epgs } of world.aaeps) {
    const dn = `uni/infra/attentp-${name}`;
    put(dn);
    for (const domain of domains) put(`${dn}/rsdomP-[${domainDn(world, domain)}]`);
    for (const { epg, vlan, mode } of epgs) {
      put(`${dn}/gen-default/rsfuncToEpg-[${epgDn(epg)}]`, { encap: `vlan-${vlan}`, mode });
    }
  }
  for (const { name, domains, bindings } of world.epgs) {
    const dn = epgDn(name);
    put(dn);
    for (const domain of domains) put(`${dn}/rsdomAtt-[${domainDn(world, domain)}]`);
    for (const { port, vlan, mode, immediacy, description } of bindings) {
      const attributes = {
        encap: `vlan-${vlan}`,
        mode,
        instrImedcy: immediacy,
        descr: description,
      };
      put(`${dn}/rspathAtt-[${pathDn(port)}]`, attributes);
    }
  }
}
