/**
 * A relation to a domain can be owned by a resource of its own, and by a list on its AAEP or EPG.
 * The list owns the whole set, so it removes whatever it does not name.
 */
import type { Managed } from '../../../model/terraform.ts';
import { involve, managedAs, NoRemedy } from '../finding.ts';
import type { Finding, Involved, Remedy } from '../finding.ts';
import { append } from '../lists.ts';
import type { TerraformPlan } from '../plan/plan.ts';
import type { Resource } from '../plan/resource.ts';
import type { Path, Values } from '../plan/values.ts';

interface Family {
  /** Its key in `aci.attach-domain`. */
  holder: 'aaep' | 'epg';
  type: string;
  rn: string;
  /** The older attribute holds DNs, and the newer one objects. */
  lists: string[];
  /** By resource type: the attributes that hold the parent's DN and the domain's. */
  relations: Record<string, [string, string]>;
}

const FAMILIES: Family[] = [
  {
    holder: 'aaep',
    type: 'aci_attachable_access_entity_profile',
    rn: 'rsdomP',
    lists: ['relation_infra_rs_dom_p', 'relation_to_domains'],
    relations: {
      aci_aaep_to_domain: ['attachable_access_entity_profile_dn', 'domain_dn'],
      aci_relation_from_attachable_access_entity_profile_to_domain: ['parent_dn', 'target_dn'],
    },
  },
  {
    holder: 'epg',
    type: 'aci_application_epg',
    rn: 'rsdomAtt',
    lists: ['relation_fv_rs_dom_att', 'relation_to_domains'],
    relations: {
      aci_epg_to_domain: ['application_epg_dn', 'tdn'],
      aci_relation_to_domain: ['parent_dn', 'target_dn'],
    },
  },
];
const OTHER_OBJECTS = ['aci_epg_to_static_path', 'aci_relation_to_static_path', 'aci_ranges'];

const ONE_OWNER =
  'Use provider 2.8.0 or later and give the relation one owner: leave the list out of the parent, or drop the separate resource with a `removed` block that does not destroy. Otherwise put the list in `ignore_changes` on the parent.';

/** A DN or, until it is known, the resource that it will come from. */
type Identity = string | Resource;

/** What one resource says of one relation. */
interface Claim {
  resource: Resource;
  parent: Identity;
  domain: Identity;
  values: Values;
}

/** `omits` adds nothing to this apply, and removes the relation at the next. */
type Stance = 'declares' | 'removes' | 'omits' | 'unsure' | 'none';

export function aciManaged(plan: TerraformPlan): Managed[] {
  const types = FAMILIES.flatMap(({ relations }) => Object.keys(relations));
  const listing = FAMILIES.flatMap(({ type, lists }) =>
    plan.all(type).filter((each) => lists.some((list) => plan.configuration.isSet(each, list))),
  );
  return [...plan.all(...types, ...OTHER_OBJECTS), ...listing].flatMap((each) =>
    managedAs(each, each.before.shown('id')),
  );
}

export function aciHazards(plan: TerraformPlan): Finding[] {
  return FAMILIES.flatMap((family) => {
    const parents = new Map<Identity, Resource>();
    for (const parent of plan.all(family.type).filter(({ isDeclared }) => isDeclared)) {
      const name = family.holder === 'aaep' ? parent.after.text('name') : undefined;
      parents.set(parent, parent);
      parents.set(parent.after.text('id') ?? (name ? `uni/infra/attentp-${name}` : parent), parent);
    }
    const byRelation = new Map<string, Claim[]>();
    for (const resource of plan.all(...Object.keys(family.relations))) {
      for (const claim of claimsOf(plan, family, resource)) {
        const parent = parents.get(claim.parent) ?? claim.parent;
        append(byRelation, JSON.stringify([parent, claim.domain].map(nameOf)), claim);
      }
    }
    return [...byRelation.values()].flatMap((claims) => {
      const [first] = claims;
      const ownership = first ? judge(plan, family, first, claims, parents.get(first.parent)) : [];
      return [...checkReplacement(family, claims), ...ownership];
    });
  });
}

function nameOf(identity: Identity): string {
  return typeof identity === 'string' ? identity : identity.address;
}

/** A replaced resource gives up one relation, and takes up the same or another. */
function claimsOf(plan: TerraformPlan, family: Family, resource: Resource): Claim[] {
  const sides = [resource.isDeclared && resource.after, resource.deletes && resource.before];
  return sides.flatMap((values) => {
    if (!values) return [];
    const [parent, domain] = (family.relations[resource.type] ?? []).map((attribute) => {
      if (!values.isUnknown(attribute)) return values.text(attribute);
      const [source, another] = plan.configuration.sourcesOf(resource, attribute);
      // What is replaced comes back under the same DN, unless it is renamed.
      const isRenamed = source?.before.get('name') !== source?.after.get('name');
      return another ? undefined : ((isRenamed ? undefined : source?.before.text('id')) ?? source);
    });
    return parent && domain ? { resource, parent, domain, values } : [];
  });
}

/** A relation has one DN, so the "new" object and the "old" one are the same object. */
function checkReplacement(family: Family, claims: Claim[]): Finding[] {
  const recreated = claims.find(
    (claim) =>
      claim.resource.createsFirst &&
      claims.some((other) => other !== claim && other.resource === claim.resource),
  );
  if (!recreated) return [];
  return [
    {
      rule: 'aci-relation-created-first',
      severity: 'hazard',
      summary: 'An ACI relation is replaced by itself, with `create_before_destroy`',
      subjects: [involve(recreated.resource, 'create_before_destroy')],
      object: shownParts(family, claims).object,
      consequence:
        'Terraform writes the relation that is there already, and then deletes it as the old one. The apply succeeds and leaves the domain detached, which stops the traffic that depends on it.',
      fix: 'Remove the cause of the replacement. Or take `create_before_destroy` off the resource and whatever depends on it, and accept a short interruption.',
    },
  ];
}

function judge(
  plan: TerraformPlan,
  family: Family,
  relation: Claim,
  claims: Claim[],
  parent: Resource | undefined,
): Finding[] {
  const declaring = claims.filter(({ resource, values }) => values === resource.after);
  const owners = declaring.map(({ resource }) => resource);
  const leaving = claims.map(({ resource }) => resource).filter((each) => !owners.includes(each));
  const stance = parent ? stanceOf(plan, family, parent, relation.domain) : 'none';
  const parentIf = (wanted: Stance): Resource[] => (parent && stance === wanted ? [parent] : []);
  const declarers = [...owners, ...parentIf('declares')];
  const removers = [...leaving, ...parentIf('removes')];
  if (claims.length === 1 && stance === 'none') return [];
  const roles = (resources: Resource[], role: string): Involved[] =>
    resources.map((each) => involve(each, role));

  const { object, holder, domain } = shownParts(family, claims);
  const common = { object, fix: ONE_OWNER };
  const attach = (): Remedy => {
    if (holder === undefined || domain === undefined || object === undefined)
      throw new NoRemedy('A DN is sensitive, or is not known until the apply.');
    if (
      family.holder === 'epg' &&
      owners.some(({ creates }) => creates) &&
      String(domain).includes('/vmmp-')
    )
      throw new NoRemedy(
        'A new relation to a VMM domain has settings that netsaga does not write.',
      );
    return {
      operations: [{ kind: 'aci.attach-domain', [family.holder]: holder, domain }],
      managed: [
        ...owners.slice(0, 1).flatMap((owner) => managedAs(owner, object)),
        ...(parent ? managedAs(parent, holder) : []),
      ],
    };
  };

  if (declarers.length > 0 && removers.length > 0) {
    return [
      {
        ...common,
        rule: 'aci-relation-removed',
        severity: 'hazard',
        summary: 'One resource removes an ACI relation that another declares',
        subjects: [...roles(removers, 'removes it'), ...roles(declarers, 'declares it')],
        consequence:
          "The apply can leave the domain detached, which stops the traffic that depends on it, until a later apply puts it back. Where a parent's list removes it, the two go on undoing each other.",
        remedy: stance === 'removes' && owners.length > 0 ? attach : undefined,
      },
    ];
  }
  if (owners.length > 0 && stance === 'omits') {
    return [
      {
        ...common,
        rule: 'aci-relation-flaps',
        severity: 'hazard',
        summary: "An ACI relation is declared, and its parent's list leaves it out",
        subjects: [
          ...roles(parentIf('omits'), 'its list leaves it out'),
          ...roles(owners, 'declares it'),
        ],
        consequence:
          'This apply attaches the domain and the next detaches it, and so on by turns. A plan does not show `ignore_changes`: if the parent has it already, allow this finding.',
        remedy: attach,
      },
    ];
  }
  const unsure = parentIf('unsure');
  if (declarers.length + unsure.length < 2) return [];
  return [
    {
      ...common,
      rule: 'aci-relation-shared',
      severity: 'warning',
      summary: 'An ACI relation has more than one owner',
      subjects: [...roles(declarers, 'declares it'), ...roles(unsure, 'its list is not known yet')],
      consequence: `${unsure.length > 0 ? 'They may' : 'For now they'} agree. Once one of them drops the relation, it is removed though the other declares it.`,
    },
  ];
}

/** A DN that any of the owners holds as sensitive stays hidden. */
function shownParts(
  { relations, rn }: Family,
  claims: Claim[],
): { object?: string; holder?: string | number; domain?: string | number } {
  const [holder, domain] = [0, 1].map((index) => {
    const shown = claims.map(({ resource, values }) =>
      values.shown(relations[resource.type]?.[index] ?? ''),
    );
    return shown.includes(undefined) ? undefined : shown[0];
  });
  if (holder === undefined || domain === undefined) return {};
  return { holder, domain, object: `${holder}/${rn}-[${domain}]` };
}

function stanceOf(plan: TerraformPlan, family: Family, parent: Resource, domain: Identity): Stance {
  const { configuration } = plan;
  const { before, after } = parent;
  const given = family.lists.find((list) => configuration.isSet(parent, list));
  const lists = given ? [given] : family.lists;
  const pathsIn = (values: Values): Path[] =>
    lists.flatMap((list) =>
      values
        .members(list)
        .map((path) => (list === 'relation_to_domains' ? [...path, 'target_dn'] : path)),
    );
  const has = (values: Values): boolean =>
    pathsIn(values).some((path) => values.get(...path) === domain);
  const isUnknown =
    pathsIn(after).some((path) => after.isUnknown(...path)) ||
    lists.some((list) => after.get(list) === undefined && after.isUnknown(list));

  // With no configuration to go by, a list that has anything in it is taken to be given.
  const isSilent = configuration.isSet(parent, 'name') === undefined;
  const isGiven = given !== undefined || (isSilent && pathsIn(after).length > 0);
  if (has(after))
    return isGiven && !(given && isIgnored(plan, parent, given)) ? 'declares' : 'none';

  if (isUnknown) {
    if (!given) return 'none';
    const sources = configuration.sourcesOf(parent, given).filter(({ creates }) => creates);
    if (sources.some((each) => each === domain || each.before.text('id') === domain))
      return 'declares';
    if (sources.length === 0) return 'unsure';
  }
  // Before 2.8.0 a list that was left out counted as empty, so it removes without being given.
  if (has(before) && !parent.creates) return 'removes';
  return given && !isIgnored(plan, parent, given) ? 'omits' : 'none';
}

/** A plan does not show `ignore_changes`, save as a literal list that differs from what is planned. */
function isIgnored({ configuration }: TerraformPlan, parent: Resource, list: string): boolean {
  const literal = configuration.constantOf(parent, list);
  if (parent.creates || !Array.isArray(literal) || parent.after.isUnknown(list)) return false;
  return new Set(literal).size < parent.after.members(list).length;
}
