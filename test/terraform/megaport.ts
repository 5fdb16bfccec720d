/** Megaport resources, with the attributes that the provider gives them. */
import { literal, ref, replace, UNKNOWN, update, type Spec } from './plans.ts';

export const PORT = 'megaport_port.edge';

export const port = (uid: string, more: object = {}) => ({
  product_uid: uid,
  product_name: 'syd-edge-1',
  port_speed: 1000,
  location_id: 3,
  contract_term_months: 12,
  diversity_zone: 'red',
  marketplace_visibility: false,
  ...more,
});

export const end = (uid: string, vlan = 110) => ({
  requested_product_uid: uid,
  current_product_uid: uid,
  ordered_vlan: vlan,
  vlan,
});

export const vxc = (uid: string, a: object, b: object, partner?: string) => ({
  product_uid: uid,
  rate_limit: 200,
  a_end: a,
  b_end: b,
  a_end_partner_config: null,
  b_end_partner_config: partner ? { partner } : null,
});

export const ix = (uid: string, home: string) => ({
  product_uid: uid,
  requested_product_uid: home,
  rate_limit: 200,
  vlan: 140,
});

export const upgrade = (values: object, edits: object = {}, address = PORT): Spec =>
  replace(
    address,
    values,
    { product_uid: UNKNOWN, port_speed: 10_000, ...edits },
    {
      replacePaths: ['port_speed'],
      expressions: { port_speed: literal(10_000) },
    },
  );

/** A VXC whose end refers to a port that is yet to be made. */
export function follows(
  address: string,
  values: ReturnType<typeof vxc>,
  { side = 'a_end' as 'a_end' | 'b_end', to = PORT, edits = {}, action = update } = {},
): Spec {
  const pending = { requested_product_uid: UNKNOWN, current_product_uid: UNKNOWN };
  return action(
    address,
    values,
    { [side]: { ...values[side], ...pending, ...edits } },
    {
      expressions: { [side]: ref(`${to}.product_uid`) },
    },
  );
}

export const ixFollows = (address: string, values: object): Spec =>
  update(
    address,
    values,
    { requested_product_uid: UNKNOWN },
    {
      expressions: { requested_product_uid: ref(`${PORT}.product_uid`) },
    },
  );
