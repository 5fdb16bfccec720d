/** Reads the access policy chain, in the same few requests whatever the size of the change. */
import { CONFIG, type ApicApi } from '../api.ts';
import type { Mo } from '../objects.ts';
import { Fabric } from './fabric.ts';

export const DOMAIN_TYPES = {
  physDomP: 'physical domain',
  l2extDomP: 'L2 domain',
  l3extDomP: 'L3 domain',
  fcDomP: 'Fibre Channel domain',
  vmmDomP: 'VMM domain',
};
export const DOMAINS = Object.keys(DOMAIN_TYPES);

/** From a leaf's port to its AAEP, and on to the AAEP's domains. */
const ACCESS = [
  'infraNodeBlk',
  'infraRsAccPortP',
  'infraHPortS',
  'infraPortBlk',
  'infraRsAccBaseGrp',
  'infraRsAttEntP',
  'infraAttEntityP',
  'infraRsDomP',
];
const POOLS = ['infraRsVlanNs', 'fvnsVlanInstP', 'fvnsEncapBlk', 'infraSetPol'];
const EPGS = ['fvAEPg', 'fvRsDomAtt', 'fvRsNodeAtt', 'infraRsFuncToEpg', 'mgmtInB'];

export async function readAccess(api: ApicApi): Promise<Fabric> {
  return new Fabric(await api.beneath('uni/infra', ACCESS));
}

export interface Extras {
  /** The reverse relations beneath each domain, which name everything that uses it. */
  domainUsers?: boolean;
  /** Every port, port channel and vPC, whether or not it has a binding. */
  paths?: boolean;
  /** The relations to domains as they could be posted back, like the bindings, and so with no `state`. */
  relationConfigs?: boolean;
}

export async function readFabric(api: ApicApi, extras: Extras): Promise<Fabric> {
  const { domainUsers, paths, relationConfigs } = extras;
  const whole = ['fvRsPathAtt', ...(relationConfigs ? ['infraRsDomP', 'fvRsDomAtt'] : [])];
  const lists = await Promise.all([
    domainUsers ? readDomainChildren(api) : [],
    paths ? api.all('fabricPathEp') : [],
    api.beneath('uni', [...ACCESS, ...DOMAINS, ...POOLS, ...EPGS]),
    ...whole.map((className) => api.all(className, CONFIG)),
  ]);
  return new Fabric(lists.flat());
}

async function readDomainChildren(api: ApicApi): Promise<Mo[]> {
  const domains = await api.beneath('uni', DOMAINS, { 'rsp-subtree': 'children' });
  return domains.flatMap(({ dn, children = [] }) =>
    children
      .flatMap((child) => Object.entries(child))
      .map(([className, { attributes }]) => ({
        className,
        attributes,
        dn: `${dn}/${attributes.rn ?? ''}`,
      })),
  );
}
