/** What a fabric holds at the start, as a world file says it. */
import { z } from 'zod';

const name = z.string().regex(/^[\w.:-]{1,64}$/, 'Expected an APIC name');
const epgName = z.string().regex(/^[\w.-]+\/[\w.:-]+\/[\w.:-]+$/, 'Expected tenant/profile/EPG');
const portName = z
  .string()
  .regex(
    /^\d+\/(fex\d+\/)?eth\d+\/\d+$|^\d+(-\d+)?\/[\w.:-]+$/,
    'Expected a port such as 101/eth1/7, 101/pc-backup or 101-102/vpc-esx',
  );
const vlan = z.int().min(1).max(4094);
const vlanRange = z.union([
  vlan,
  z.string().regex(/^\d+-\d+$/, 'Expected a range such as 100-199'),
]);
const mode = z.enum(['regular', 'native', 'untagged']).default('regular');

function list<Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> {
  return z.array(item).default([]);
}

const worldShape = z.strictObject({
  pools: list(
    z.strictObject({
      name,
      allocation: z.enum(['static', 'dynamic']).default('static'),
      vlans: list(vlanRange),
    }),
  ),
  domains: list(
    z.strictObject({
      name,
      type: z.enum(['physical', 'l2', 'l3', 'vmware']).default('physical'),
      pool: name.optional(),
      l2outs: list(name),
      l3outs: list(name),
    }),
  ),
  aaeps: list(
    z.strictObject({
      name,
      domains: list(name),
      epgs: list(z.strictObject({ epg: epgName, vlan, mode })),
    }),
  ),
  ports: list(z.strictObject({ name: portName, aaep: name.optional() })),
  epgs: list(
    z.strictObject({
      name: epgName,
      domains: list(name),
      bindings: list(
        z.strictObject({
          port: portName,
          vlan,
          mode,
          immediacy: z.enum(['lazy', 'immediate']).default('lazy'),
          description: z.string().default(''),
        }),
      ),
    }),
  ),
  validateOverlappingVlans: z.boolean().default(false),
  certificates: list(z.strictObject({ user: name, name, pem: z.string() })),
  tokenLifetimeSeconds: z.int().positive().default(600),
  maxObjectsPerReply: z.int().positive().default(100_000),
});

export type AciWorld = z.output<typeof worldShape>;
export type AciWorldInput = z.input<typeof worldShape>;

/** A domain that is not listed makes a dangling relation. Any other unknown name is a mistake. */
export const aciWorldSchema = worldShape.superRefine(
  ({ pools, domains, aaeps, ports }, context) => {
    const mustName = (
      known: { name: string }[],
      wanted: string | undefined,
      path: PropertyKey[],
    ): void => {
      if (wanted === undefined || known.some((each) => each.name === wanted)) return;
      context.addIssue({ code: 'custom', path, message: `The world has nothing named ${wanted}` });
    };
    for (const [index, { pool }] of domains.entries())
      mustName(pools, pool, ['domains', index, 'pool']);
    for (const [index, { aaep }] of ports.entries())
      mustName(aaeps, aaep, ['ports', index, 'aaep']);
  },
);
