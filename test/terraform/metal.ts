/** Metal resources, with the attributes that version 4 of the provider gives them. */
import { create, keep, literal, ref, UNKNOWN, type Spec } from './plans.ts';

export const DEVICE = 'equinix_metal_device.db';
export const MODE = 'equinix_metal_device_network_type.db';
export const ATTACHMENT = 'equinix_metal_port_vlan_attachment.db';

export const device = (id: string, network_type = 'layer3', address = DEVICE): Spec =>
  keep(address, {
    id,
    metro: 'da',
    network_type,
    ports: ['bond0', 'eth0', 'eth1'].map((name) => ({
      name,
      id: `${id}-${name}`,
      bonded: name !== 'eth1' || network_type !== 'hybrid',
    })),
  });

export const mode = (id: unknown, type: string, address = MODE, from = `${DEVICE}.id`): Spec =>
  create(
    address,
    { id: UNKNOWN, device_id: id, type },
    {
      expressions: { device_id: ref(from), type: literal(type) },
    },
  );

export function attachment(
  id: unknown,
  { address = ATTACHMENT, from = `${DEVICE}.id`, ...values }: Record<string, unknown> = {},
  dependsOn?: string[],
): Spec {
  const after = { device_id: id, port_name: 'eth1', vlan_vnid: 1000, native: false, ...values };
  return create(
    String(address),
    { id: UNKNOWN, port_id: UNKNOWN, vlan_id: UNKNOWN, ...after },
    {
      expressions: { device_id: ref(...[from as string].flat()) },
      dependsOn,
    },
  );
}
