/** Every ACI object imports by its DN. */
import { z } from 'zod';
import { typeOf, type Attributes, type Handover } from './handover.ts';

type Settings = Record<string, string>;

interface Shape {
  /** What a new resource is suggested as. Old releases of the provider have these too. */
  type: string;
  /** Splits a DN into its parent and its key. */
  dn: RegExp;
  attributes(parent: string, key: string, settings: Settings): Attributes;
}

const SHAPES: Record<string, Shape> = {
  'aci.aaep-domain': {
    type: 'aci_aaep_to_domain',
    dn: /^(.+?)\/rsdomP-\[(.+)\]$/,
    attributes: (parent, key) => ({ attachable_access_entity_profile_dn: parent, domain_dn: key }),
  },
  'aci.epg-domain': {
    type: 'aci_epg_to_domain',
    dn: /^(.+?)\/rsdomAtt-\[(.+)\]$/,
    attributes: (parent, key) => ({ application_epg_dn: parent, tdn: key }),
  },
  'aci.binding': {
    type: 'aci_epg_to_static_path',
    dn: /^(.+?)\/rspathAtt-\[(.+)\]$/,
    attributes: (parent, key, { encap, mode, instrImedcy }) => ({
      application_epg_dn: parent,
      tdn: key,
      encap,
      mode,
      instr_imedcy: instrImedcy,
    }),
  },
  'aci.vlan-block': {
    type: 'aci_ranges',
    dn: /^(.+)\/from-\[(.+?)\]-to-/,
    attributes: (parent, _key, { from, to, allocMode }) => ({
      vlan_pool_dn: parent,
      from,
      to,
      alloc_mode: allocMode,
    }),
  },
};

const configSchema = z.object({ attributes: z.record(z.string(), z.string()) }).nullable();
const attachSchema = z.object({
  kind: z.literal('aci.attach-domain'),
  aaep: z.string().optional(),
  epg: z.string().optional(),
});

const GIVE_UP_LIST =
  'Take its list of domains out (from provider 2.8.0), or put the list in `ignore_changes`. Otherwise the next apply undoes what the list does not say.';

export function handBackAci(handover: Handover): void {
  for (const [kind, shape] of Object.entries(SHAPES)) {
    for (const { step } of handover.holding(kind)) {
      const { dn } = handover.read(z.object({ dn: z.string() }), step.subject);
      const config = handover.read(configSchema, step.after);
      const [, parent = '', key = ''] = shape.dn.exec(dn) ?? [];
      const name = [parent, key].map((part) => part.replace(/^.*\/[a-zA-Z]+-/, '')).join('_');
      if (kind.endsWith('-domain')) handover.edit(handover.listed(parent), {}, GIVE_UP_LIST);
      if (config) {
        const address = handover.fresh(dn, shape.type, name);
        handover.imports.set(address, dn);
        // One of the provider's newer types has other attributes, and has been written already.
        if (typeOf(address) === shape.type)
          handover.edit(address, shape.attributes(parent, key, config.attributes));
        handover.notes.add(
          'If an import says that the resource is already managed, it needs no more.',
        );
      } else {
        const address = handover.existing(dn, shape.type, name);
        handover.drop(address);
        handover.edit(address, {}, 'Delete this resource: the object is gone.');
      }
    }
  }
  // A relation that was there already has no step, and its parent's list still threatens it.
  for (const operation of handover.change.request.operations) {
    const { aaep, epg } = attachSchema.safeParse(operation).data ?? {};
    for (const parent of [aaep, epg])
      handover.edit(parent && handover.listed(parent), {}, GIVE_UP_LIST);
  }
}
