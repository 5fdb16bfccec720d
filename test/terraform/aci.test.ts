import { describe, expect, it } from '@jest/globals';
import {
  check,
  create,
  createFirst,
  destroy,
  keep,
  literal,
  ref,
  replace,
  secret,
  UNKNOWN,
  update,
} from './plans.ts';

const REMOVED = ['hazard aci-relation-removed'];
const SHARED = ['warning aci-relation-shared'];
const [PHYS, OTHER] = ['uni/phys-physical-domain', 'uni/phys-legacy-domain'];
const AAEP = {
  type: 'aci_attachable_access_entity_profile',
  dn: 'uni/infra/attentp-aaep1',
  key: 'aaep',
};
const EPG = { type: 'aci_application_epg', dn: 'uni/tn-shop/ap-store/epg-web', key: 'epg' };

describe.each([
  {
    ...AAEP,
    list: 'relation_infra_rs_dom_p',
    own: ['aci_aaep_to_domain', 'attachable_access_entity_profile_dn', 'domain_dn'],
  },
  {
    ...AAEP,
    list: 'relation_to_domains',
    own: ['aci_relation_from_attachable_access_entity_profile_to_domain', 'parent_dn', 'target_dn'],
  },
  {
    ...EPG,
    list: 'relation_fv_rs_dom_att',
    own: ['aci_epg_to_domain', 'application_epg_dn', 'tdn'],
  },
  { ...EPG, list: 'relation_to_domains', own: ['aci_epg_to_domain', 'application_epg_dn', 'tdn'] },
  {
    ...EPG,
    list: 'relation_to_domains',
    own: ['aci_relation_to_domain', 'parent_dn', 'target_dn'],
  },
])(
  '$list of $type, and $own.0',
  ({ type, dn, key, list, own: [ownType, parentKey, domainKey] }) => {
    const [PARENT, CHILD] = [`${type}.a`, `module.dc["x"].${ownType}.a[0]`];
    const listOf = (dns: unknown[]) =>
      list === 'relation_to_domains' ? dns.map((target_dn) => ({ target_dn })) : dns;
    const holding = (...dns: unknown[]) => ({ id: dn, [list]: listOf(dns) });
    const given = (...dns: string[]) => ({ expressions: { [list]: literal(listOf(dns)) } });
    const relation = { [parentKey!]: dn, [domainKey!]: PHYS };
    const child = keep(CHILD, relation);
    const shrinking = update(PARENT, holding(OTHER, PHYS), holding(OTHER), given(OTHER));

    it('flags a list that removes what the other declares', () => {
      const { rules, first, request } = check([shrinking, child]);
      expect(rules).toEqual(REMOVED);
      expect(first.addresses).toEqual([PARENT, CHILD]);
      expect(first.fix).toMatch(/2\.8\.0 or later.*one owner.*ignore_changes/);
      expect(request!.operations).toEqual([{ kind: 'aci.attach-domain', [key]: dn, domain: PHYS }]);
    });

    it('flags a list that is left out and counts as empty, as before 2.8.0', () => {
      expect(check([update(PARENT, holding(PHYS), holding()), child]).rules).toEqual(REMOVED);
    });

    it('flags a resource that is destroyed while the list declares it', () => {
      const { rules, file } = check([
        keep(PARENT, holding(PHYS), given(PHYS)),
        destroy(CHILD, relation),
      ]);
      expect([rules, file]).toEqual([REMOVED, undefined]);
    });

    it('flags a new relation that the list will remove next time', () => {
      const specs = [keep(PARENT, holding(OTHER), given(OTHER)), create(CHILD, relation)];
      expect(check(specs).rules).toEqual(['hazard aci-relation-flaps']);
    });

    it('flags a relation that create_before_destroy replaces by itself', () => {
      const { rules, first, file } = check([createFirst(CHILD, relation)]);
      expect([rules, file]).toEqual([['hazard aci-relation-created-first'], undefined]);
      expect(first.addresses).toEqual([CHILD]);
    });

    it('only warns of two owners that agree', () => {
      const { rules, hazards } = check([keep(PARENT, holding(PHYS), given(PHYS)), child]);
      expect([rules, hazards]).toEqual([SHARED, 0]);
    });

    it.each([
      ['the list is only computed', [keep(PARENT, holding(PHYS)), child]],
      ['the computed list is unknown', [update(PARENT, holding(PHYS), { [list]: UNKNOWN }), child]],
      ['the list is ignored', [keep(PARENT, holding(OTHER, PHYS), given(OTHER)), child]],
      ['the list is the one owner', [shrinking]],
      ['the one owner adds it', [keep(PARENT, holding()), create(CHILD, relation)]],
      ['the one owner removes it', [keep(PARENT, holding(PHYS)), destroy(CHILD, relation)]],
      ['the one owner is replaced', [keep(PARENT, holding(PHYS)), replace(CHILD, relation)]],
      ['another domain is attached first', [createFirst(CHILD, relation, { [domainKey!]: OTHER })]],
      ['both remove it', [shrinking, destroy(CHILD, relation)]],
      [
        'they are of different parents',
        [shrinking, keep(CHILD, { ...relation, [parentKey!]: `${dn}2` })],
      ],
    ])('is safe if %s', (_, specs) => {
      expect(check(specs).rules).toEqual([]);
    });

    it('pairs a parent and domains that do not exist yet', () => {
      const rulesFor = (listed: string) =>
        check([
          ...['a', 'b'].map((name) => create(`aci_physical_domain.${name}`, { id: UNKNOWN, name })),
          create(
            PARENT,
            { id: UNKNOWN, name: 'x', [list]: listOf([UNKNOWN]) },
            { expressions: { [list]: ref(listed) } },
          ),
          create(
            `${ownType}.a`,
            { [parentKey!]: UNKNOWN, [domainKey!]: UNKNOWN },
            {
              expressions: {
                [parentKey!]: ref(`${PARENT}.id`),
                [domainKey!]: ref('aci_physical_domain.a.id'),
              },
            },
          ),
        ]).rules;
      expect(rulesFor('aci_physical_domain.a.id')).toEqual(SHARED);
      expect(rulesFor('aci_physical_domain.b.id')).toEqual(['hazard aci-relation-flaps']);
      expect(rulesFor('local.domains')).toEqual(SHARED);
    });

    it('flags a sensitive DN without printing it', () => {
      const result = check([shrinking, keep(CHILD, { ...relation, [domainKey!]: secret(PHYS) })]);
      expect(result.rules).toEqual(REMOVED);
      expect(JSON.stringify(result)).not.toContain('physical-domain');
    });
  },
);

it('flags a move from the older resource type to the newer that destroys the relation', () => {
  const { rules } = check([
    destroy('aci_epg_to_domain.a', { application_epg_dn: EPG.dn, tdn: PHYS }),
    create('aci_relation_to_domain.a', { parent_dn: EPG.dn, target_dn: PHYS }),
  ]);
  expect(rules).toEqual(REMOVED);
});
