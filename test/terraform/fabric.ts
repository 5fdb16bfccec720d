/** A Fabric connection as the provider has it, where every block is a set of one. */
import { secret } from './plans.ts';

export const CONNECTION = 'equinix_fabric_connection.aws';

export const onPort = (uuid: unknown, vlan_tag = 100) => [
  {
    access_point: [
      { type: 'COLO', port: [{ uuid }], link_protocol: [{ type: 'DOT1Q', vlan_tag }] },
    ],
  },
];

export const toCloud = (seller_region = 'ap-southeast-2', more: object = {}) =>
  secret([
    {
      access_point: [
        {
          type: 'SP',
          profile: [{ uuid: 'aws' }],
          seller_region,
          authentication_key: 'hunter2',
          ...more,
        },
      ],
    },
  ]);

export const connection = (
  id: string,
  port: string,
  z_side: unknown = toCloud(),
  vlan?: number,
) => ({
  id,
  uuid: id,
  name: 'aws-prod',
  type: 'EVPL_VC',
  bandwidth: 200,
  a_side: onPort(port, vlan),
  z_side,
});
