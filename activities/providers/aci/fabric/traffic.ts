/**
 * Which VLANs a fabric carries, and on what they rely. A VLAN works on a port when one and the same
 * domain is on the EPG, is on the port's AAEP, and has a pool that holds the VLAN.
 */
import {
  aaepDomainDn,
  epgDomainDn,
  keyOf,
  nameOf,
  parentOf,
  unseenUsersOf,
  vlanOf,
} from '../dn.ts';
import type { Mo } from '../objects.ts';
import type { Block, Fabric } from './fabric.ts';
import { parsePath, pathName } from './paths.ts';
import { Ports } from './ports.ts';

/** An EPG's VLAN on one path, by a static binding, or on all the ports of an AAEP or a leaf. */
export interface Use {
  dn: string;
  /** Such as `shop/store/web (VLAN 110 on 101/eth1/1)`. */
  name: string;
  epg: string;
  vlan: number;
  isUntagged: boolean;
  path?: string;
  leaves: number[];
  aaep?: string;
  /** Its port cannot be traced, so it is listed once for each AAEP that it might be on. */
  isGuess: boolean;
}

export class Traffic {
  readonly ports: Ports;
  readonly uses: Use[];
  private readonly byDn: Map<string, Use>;

  constructor(readonly fabric: Fabric) {
    this.ports = new Ports(fabric);
    this.uses = [
      ...fabric.all('fvRsPathAtt').flatMap((binding) => this.usesOfBinding(binding)),
      ...fabric.all('fvRsNodeAtt').flatMap((binding) => this.usesOfLeaf(binding)),
      ...fabric.all('infraRsFuncToEpg').map((mapping) => this.useOfMapping(mapping)),
    ];
    this.byDn = new Map(this.uses.map((use) => [use.dn, use]));
  }

  use(dn: string): Use | undefined {
    return this.byDn.get(dn);
  }

  /** The DNs of the relations and blocks that it may rely on. */
  linksOf(use: Use): string[] {
    return this.chainsOf(use).flatMap(({ relations, block }) => [...relations, block.dn]);
  }

  /** A VLAN that was chosen by hand needs a static block. */
  works(use: Use): boolean {
    return this.chainsOf(use).some(({ block }) => !block.isDynamic);
  }

  /** A leaf gives a VLAN to one EPG, and a port has one native or untagged VLAN. */
  rivalsOf(use: Use): { rival: Use; over: 'vlan' | 'untagged' }[] {
    const sharesLeaf = ({ leaves }: Use): boolean =>
      leaves.some((leaf) => use.leaves.includes(leaf));
    const sharesPort = (rival: Use): boolean =>
      rival.path === undefined
        ? rival.aaep === use.aaep && sharesLeaf(rival)
        : rival.path === use.path;
    const mayClash = ({ vlan, isUntagged }: Use): boolean =>
      vlan === use.vlan || (isUntagged && use.isUntagged);
    return this.uses
      .filter((rival) => mayClash(rival) && rival.epg !== use.epg)
      .flatMap((rival): ReturnType<Traffic['rivalsOf']> => {
        if (rival.vlan === use.vlan && sharesLeaf(rival)) return [{ rival, over: 'vlan' }];
        const isSecond = use.isUntagged && rival.isUntagged && sharesPort(rival);
        return isSecond ? [{ rival, over: 'untagged' }] : [];
      });
  }

  /** What uses a domain on ports that cannot be told: L2Outs, L3Outs, service devices, virtual machines. */
  otherUsersOf(domain: string): string[] {
    const { fabric } = this;
    const named = fabric
      .children(domain)
      .flatMap(({ attributes: { rn, tDn } }) => (rn?.startsWith('rt') && tDn ? tDn : []))
      // Reverse relations lag, so AAEPs and EPGs are judged by their own relations instead.
      .filter((user) => !fabric.get(user) && !user.startsWith('uni/infra/attentp-'));
    const unseen = unseenUsersOf(domain);
    if (unseen === undefined) return named;
    const epgs = fabric.sources(domain, 'fvRsDomAtt');
    return [...named, ...epgs.map((epg) => `${nameOf(epg)} (${unseen})`)];
  }

  /** What works here and not in `next`, by the DN of each link whose absence there stops it. */
  lossesIn(next: Traffic): Map<string, string[]> {
    const losses = new Map<string, Set<string>>();
    const lose = (link: string, name: string): void => {
      losses.set(link, (losses.get(link) ?? new Set<string>()).add(name));
    };
    const isGone = (link: string): boolean => !next.fabric.get(link);
    for (const use of next.uses.filter((each) => !next.works(each))) {
      for (const link of this.linksOf(use).filter(isGone)) lose(link, use.name);
    }
    for (const { dn } of this.fabric.all('infraRsDomP').filter((each) => isGone(each.dn))) {
      // Any policy group counts, since its ports may be ones that cannot be traced.
      if (this.fabric.sources(parentOf(dn), 'infraRsAttEntP').length === 0) continue;
      for (const user of next.otherUsersOf(keyOf(dn))) lose(dn, user);
    }
    return new Map([...losses].map(([link, names]) => [link, [...names].sort()]));
  }

  private chainsOf({ epg, aaep, vlan }: Use): { relations: string[]; block: Block }[] {
    if (aaep === undefined) return [];
    return this.fabric.targets(epg, 'fvRsDomAtt').flatMap((domain) => {
      const onAaep = aaepDomainDn(aaep, domain);
      const block = this.fabric.get(onAaep) && this.fabric.blockFor(domain, vlan);
      return block ? { relations: [epgDomainDn(epg, domain), onAaep], block } : [];
    });
  }

  private usesOfBinding(binding: Mo): Use[] {
    const path = keyOf(binding.dn);
    const parsed = parsePath(path);
    const use = {
      ...basics(binding, parentOf(binding.dn), pathName(path)),
      path,
      leaves: parsed.leaves,
    };
    const isKnown = this.ports.hasKnownPolicy(parsed);
    return isKnown ? [{ ...use, aaep: this.ports.aaepOf(parsed) }] : this.guesses(use);
  }

  private usesOfLeaf(binding: Mo): Use[] {
    const leaf = Number(nameOf(keyOf(binding.dn)));
    return this.guesses({
      ...basics(binding, parentOf(binding.dn), `leaf ${leaf}`),
      leaves: [leaf],
    });
  }

  private guesses(use: Use): Use[] {
    return this.fabric
      .all('infraAttEntityP')
      .map(({ dn }) => ({ ...use, aaep: dn, isGuess: true }));
  }

  private useOfMapping(mapping: Mo): Use {
    const aaep = parentOf(parentOf(mapping.dn));
    const use = basics(mapping, keyOf(mapping.dn), `the ports of ${nameOf(aaep)}`);
    return { ...use, aaep, leaves: this.ports.leavesOf(aaep) };
  }
}

function basics({ dn, attributes }: Mo, epg: string, place: string): Omit<Use, 'leaves'> {
  const vlan = vlanOf(attributes.encap);
  const name = `${nameOf(epg)} (VLAN ${vlan} on ${place})`;
  return { dn, name, epg, vlan, isUntagged: attributes.mode !== 'regular', isGuess: false };
}
