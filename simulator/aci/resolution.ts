/** What APIC works out some time after a write: relation states, reverse relations and faults. */
import type { Deployment } from './deployments.ts';
import { rnFrom, type Attributes } from './names.ts';
import { newMo, type Mo, type Tree } from './tree.ts';

export interface Resolution {
  /** By each relation's `life`. One that is missing reads `unformed`, as static paths always do. */
  states: Map<symbol, string>;
  reverseRelations: Mo[];
  faults: Mo[];
}

const RESOLVED: Record<string, { reverse?: string; fault?: string } | undefined> = {
  infraRsDomP: { reverse: 'infraRtDomP', fault: 'F1003' },
  infraRsVlanNs: { reverse: 'fvnsRtVlanNs', fault: 'F0981' },
  infraRsAttEntP: { reverse: 'infraRtAttEntP', fault: 'F0989' },
  infraRsFuncToEpg: { reverse: 'fvRtFuncToEpg', fault: 'F0982' },
  infraRsAccBaseGrp: { fault: 'F1011' },
  infraRsAccPortP: {},
  fvRsDomAtt: { reverse: 'infraRtDomAtt', fault: 'F0956' },
  l2extRsL2DomAtt: { reverse: 'l2extRtL2DomAtt' },
  l3extRsL3DomAtt: { reverse: 'extnwRtL3DomAtt' },
};

function fault(on: string, code: string, attributes: Attributes): Mo {
  return newMo(`${on}/fault-${code}`, 'faultInst', { code, lc: 'soaking', ...attributes });
}

function leafFault({ epg, leaf, port, issues }: Deployment): Mo {
  const on = `topology/pod-1/node-${leaf}/local/svc-policyelem-id-0/uni/epp/fv-[${epg}]/node-${leaf}/stpathatt-[${port}]/nwissues`;
  return fault(on, 'F0467', {
    severity: 'minor',
    cause: 'configuration-failed',
    descr: `Configuration failed for ${epg} node ${leaf} ${port} due to ${issues.join(', ')}`,
    changeSet: `configQual:${issues.join(',')}, configSt:failed-to-apply, temporaryError:no`,
  });
}

export function resolve(tree: Tree, deployments: Deployment[]): Resolution {
  const faults = deployments.filter(({ issues }) => issues.length > 0).map(leafFault);
  const resolution: Resolution = { states: new Map(), reverseRelations: [], faults };
  for (const { dn, parent, className, attributes, life } of tree.all()) {
    const kind = RESOLVED[className];
    if (!kind) continue;
    const target = attributes.tDn ?? '';
    const isFormed = tree.get(target) !== undefined;
    resolution.states.set(life, isFormed ? 'formed' : 'missing-target');
    if (isFormed && kind.reverse) {
      const rn = rnFrom(kind.reverse, { tDn: parent }) ?? '';
      resolution.reverseRelations.push(newMo(`${target}/${rn}`, kind.reverse, { tDn: parent }));
    } else if (!isFormed && kind.fault) {
      const descr = `Failed to form relation to MO ${target}`;
      const words = { severity: 'warning', cause: 'resolution-failed', descr, changeSet: '' };
      faults.push(fault(dn, kind.fault, words));
    }
  }
  return resolution;
}

/** A fault does not vanish with its cause: it stays listed, as clearing. */
export function withClearing(earlier: Mo[], current: Mo[]): Mo[] {
  const clearing = earlier.map((mo) => ({
    ...mo,
    attributes: { ...mo.attributes, lc: 'soaking-clearing' },
  }));
  return [...new Map([...clearing, ...current].map((mo) => [mo.dn, mo])).values()];
}
