/** Why a static binding would not work. APIC accepts all of these, and raises a fault later. */
import { aaepDomainDn, nameOf } from '../dn.ts';
import { listOf } from '../words.ts';
import { pathName } from './paths.ts';
import type { Traffic, Use } from './traffic.ts';

export interface Flaw {
  problem: string;
  advice: string;
}

export function clashesOf(traffic: Traffic, use: Use): Flaw[] {
  const port = pathName(use.path ?? '');
  return traffic.rivalsOf(use).map(({ rival, over }) =>
    over === 'vlan'
      ? {
          problem: `VLAN ${use.vlan} on ${port} is taken by ${rival.name}: a leaf gives a VLAN to one EPG.`,
          advice: 'Use another VLAN, or move that binding to another leaf in the same change.',
        }
      : {
          problem: `${port} can have one native or untagged VLAN, and ${rival.name} already is one.`,
          advice: 'Make one of them a trunk VLAN, or move that binding away in the same change.',
        },
  );
}

/** Undefined when some domain carries it. The wording leaves out the EPG, so that many can share it. */
export function gapIn(traffic: Traffic, use: Use): Flaw | undefined {
  if (!use.isGuess && traffic.works(use)) return undefined;
  const { fabric } = traffic;
  const { aaep, epg, path = '' } = use;
  if (aaep === undefined || use.isGuess) {
    return { problem: `${pathName(path)} has no AAEP.`, advice: 'Give its policy group one.' };
  }
  const domains = fabric.targets(epg, 'fvRsDomAtt');
  const shared = domains.filter((domain) => fabric.get(aaepDomainDn(aaep, domain)));
  if (shared.length > 0) {
    return {
      problem: `The VLAN is in no static block of the pool of ${listOf(shared.map(nameOf), 'or')}.`,
      advice: 'Add it to the pool first.',
    };
  }
  return {
    problem: `AAEP ${nameOf(aaep)} has no domain in common with the EPG.`,
    advice:
      domains.length > 0
        ? `Add an aci.attach-domain operation that attaches ${listOf(domains.map(nameOf), 'or')} to ${nameOf(aaep)}.`
        : 'Add an aci.attach-domain operation that gives the EPG a domain.',
  };
}
