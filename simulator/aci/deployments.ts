/** What the leaves make of the policy: where each EPG's VLANs go, and why some do not work. */
import { parentOf } from './names.ts';
import type { Mo, Tree } from './tree.ts';

export interface Deployment {
  /** The DN of the static binding or of the AAEP's mapping. */
  source: string;
  epg: string;
  vlan: number;
  leaf: number;
  /** A port such as `eth1/4`, or a bundle's policy group. */
  port: string;
  /** APIC's reasons for F0467. It works when there are none. */
  issues: string[];
}

interface Attachment {
  leaf: number;
  port: string;
  aaep: string | undefined;
}

export function vlanOf(encap = ''): number {
  return Number(encap.replace('vlan-', ''));
}

function range(from = '', to = ''): number[] {
  const length = Number(to) - Number(from) + 1;
  return Array.from({ length }, (_none, offset) => Number(from) + offset);
}

export function vlansOf(block: Mo): number[] {
  const { from, to } = block.attributes;
  return range(String(vlanOf(from)), String(vlanOf(to)));
}

/** Follows each leaf profile to its interface selectors, and those to their policy groups. */
function attachments(tree: Tree): Attachment[] {
  return tree.all('infraNodeBlk').flatMap(({ parent, attributes: { from_, to_ } }) => {
    const selectors = tree
      .targets(parentOf(parent), 'infraRsAccPortP')
      .flatMap((profile) => tree.children(profile, 'infraHPortS'));
    return selectors.flatMap(({ dn }) => {
      const group = tree.get(tree.targets(dn, 'infraRsAccBaseGrp').join());
      const [aaep] = group ? tree.targets(group.dn, 'infraRsAttEntP') : [];
      const ports =
        group?.className === 'infraAccBndlGrp'
          ? [group.attributes.name ?? '']
          : tree
              .children(dn, 'infraPortBlk')
              .flatMap(({ attributes: { fromCard = '', fromPort, toPort } }) =>
                range(fromPort, toPort).map((port) => `eth${fromCard}/${port}`),
              );
      return range(from_, to_).flatMap((leaf) => ports.map((port) => ({ leaf, port, aaep })));
    });
  });
}

function holdsStatically(tree: Tree, domain: string, vlan: number): boolean {
  const [pool = ''] = tree.targets(domain, 'infraRsVlanNs');
  return tree.children(pool, 'fvnsEncapBlk').some(({ attributes: { from, to, allocMode } }) => {
    const isStatic = allocMode === 'inherit' ? pool.endsWith('-static') : allocMode === 'static';
    return isStatic && vlanOf(from) <= vlan && vlan <= vlanOf(to);
  });
}

/** One and the same domain must be on the EPG, be on the port's AAEP, and hold the VLAN. */
function chainIssues(tree: Tree, epg: string, vlan: number, aaep = ''): string[] {
  const domains = tree.targets(epg, 'fvRsDomAtt').filter((domain) => tree.get(domain));
  const onPort = domains.filter((domain) => tree.get(`${aaep}/rsdomP-[${domain}]`));
  const candidates = onPort.length > 0 ? onPort : domains;
  return [
    ...(onPort.length > 0 ? [] : ['invalid-path']),
    ...(candidates.some((domain) => holdsStatically(tree, domain, vlan)) ? [] : ['invalid-vlan']),
  ];
}

/** In the order of their making: of two that collide, the older one keeps working. */
export function deploymentsOf(tree: Tree): Deployment[] {
  const attached = attachments(tree);
  const aaeps = new Map(attached.map(({ leaf, port, aaep }) => [`${leaf}/${port}`, aaep]));
  const placesOf = ({ className, parent, attributes: { tDn = '' } }: Mo): Attachment[] => {
    if (className === 'infraRsFuncToEpg') {
      return tree.get(tDn) ? attached.filter(({ aaep }) => aaep === parentOf(parent)) : [];
    }
    if (className !== 'fvRsPathAtt') return [];
    const [, leaves = '', port = ''] = /paths-([\d-]+)\/.*pathep-\[(.*)\]$/.exec(tDn) ?? [];
    return leaves.split('-').map((leaf) => {
      const aaep = tree.get(tDn) && aaeps.get(`${leaf}/${port}`);
      return { leaf: Number(leaf), port, aaep };
    });
  };

  const holders = new Map<string, string>();
  const loses = (slot: string, claimant: string): boolean => {
    if (!holders.has(slot)) holders.set(slot, claimant);
    return holders.get(slot) !== claimant;
  };
  return tree.all().flatMap((mo) =>
    placesOf(mo).map(({ leaf, port, aaep }) => {
      const epg = mo.className === 'fvRsPathAtt' ? mo.parent : (mo.attributes.tDn ?? '');
      const vlan = vlanOf(mo.attributes.encap);
      const issues = chainIssues(tree, epg, vlan, aaep);
      if (loses(`${leaf} ${vlan}`, epg)) issues.push('encap-already-in-use');
      if (mo.attributes.mode !== 'regular' && loses(`${leaf} ${port} untagged`, mo.dn)) {
        issues.push('native-or-untagged-encap-failure');
      }
      return { source: mo.dn, epg, vlan, leaf, port, issues };
    }),
  );
}

/** Whether the EPG reaches some VLAN through two different pools. */
export function hasOverlap(tree: Tree, epg: string): boolean {
  const domains = tree.targets(epg, 'fvRsDomAtt');
  const pools = new Set(domains.flatMap((domain) => tree.targets(domain, 'infraRsVlanNs')));
  if (pools.size < 2) return false;
  const vlans = [...pools].flatMap((pool) => tree.children(pool, 'fvnsEncapBlk').flatMap(vlansOf));
  return new Set(vlans).size < vlans.length;
}
