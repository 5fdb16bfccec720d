/** Times `netsaga terraform check` on a 100 MB plan, from the start of the process to its end. */
import { spawnSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { judge } from './figure.ts';
import { CLI } from './site.ts';

const BYTES = 100_000_000;
const MAX_SECONDS = 10;
/** One site in so many has a hazard of each of three vendors. */
const EVERY = 20;

interface Entry {
  block: string;
  actions: string[];
  before: object | null;
  after: object;
  unknown?: object;
}

/** Small resources, and so many of them, are the hard case: nothing in the file is padding. */
function siteOf(index: number): Entry[] {
  const isHazardous = index % EVERY === 0;
  const entry = (block: string, before: object, edits?: object, actions = ['update']): Entry =>
    edits && isHazardous
      ? { block, actions, before, after: { ...before, ...edits } }
      : { block, actions: ['no-op'], before, after: before };
  const pending = (block: string, after: object, unknown: object): Entry => ({
    ...{ block, actions: ['create'], before: null },
    ...{ after, unknown },
  });
  const end = (uid: string): object => ({ requested_product_uid: uid, current_product_uid: uid });
  const [port, aaep, domain] = [`port-${index}`, `uni/infra/attentp-${index}`, 'uni/phys-a'];
  return [
    entry('megaport_port.edge', { product_uid: port, port_speed: 1000 }, { port_speed: 10_000 }, [
      'delete',
      'create',
    ]),
    ...[0, 1, 2, 3].map((vxc) =>
      entry(`megaport_vxc.to[${vxc}]`, {
        product_uid: `${port}-${vxc}`,
        a_end: end(port),
        b_end: end('far'),
      }),
    ),
    pending('equinix_metal_device.db', { metro: 'da' }, { id: true, ports: true }),
    pending(
      'equinix_metal_device_network_type.db',
      { type: isHazardous ? 'layer3' : 'hybrid' },
      { id: true, device_id: true },
    ),
    pending(
      'equinix_metal_port_vlan_attachment.db',
      { port_name: 'eth1', vlan_vnid: 1000 },
      { id: true, device_id: true },
    ),
    entry(
      'aci_attachable_access_entity_profile.a',
      { id: aaep, relation_infra_rs_dom_p: [domain] },
      { relation_infra_rs_dom_p: [] },
    ),
    entry('aci_aaep_to_domain.a', { attachable_access_entity_profile_dn: aaep, domain_dn: domain }),
  ];
}

function planOf(sites: number): string {
  const modules = Array.from({ length: sites }, (_, index) => {
    const address = `module.site["site-${index}"]`;
    const resources = siteOf(index).map(({ block, unknown = {}, ...change }) => {
      const [type = '', name = ''] = block.split(/[.[]/);
      const identity = { address: `${address}.${block}`, mode: 'managed', type, name };
      return { identity, change: { ...change, after_unknown: unknown } };
    });
    return { address, resources };
  });
  const values = (side: 'before' | 'after'): object => ({
    root_module: {
      child_modules: modules.map(({ address, resources }) => ({
        address,
        resources: resources
          .filter(({ change }) => change[side])
          .map(({ identity, change }) => ({ ...identity, values: change[side] })),
      })),
    },
  });
  const deviceFrom = (source: string): object => ({
    device_id: { references: [`${source}.id`, source] },
  });
  const resources = [
    { address: 'equinix_metal_device.db' },
    {
      address: 'equinix_metal_device_network_type.db',
      expressions: deviceFrom('equinix_metal_device.db'),
    },
    {
      address: 'equinix_metal_port_vlan_attachment.db',
      expressions: deviceFrom('equinix_metal_device_network_type.db'),
    },
    { address: 'aci_attachable_access_entity_profile.a' },
  ];
  return JSON.stringify({
    format_version: '1.2',
    planned_values: values('after'),
    resource_changes: modules.flatMap(({ resources }) =>
      resources.map(({ identity, change }) => ({ ...identity, change })),
    ),
    prior_state: { values: values('before') },
    configuration: { root_module: { module_calls: { site: { module: { resources } } } } },
  });
}

export async function terraformCheckPasses(): Promise<boolean> {
  const sites = Math.ceil(BYTES / planOf(1000).length) * 1000;
  const plan = planOf(sites);
  const size = `${(plan.length / 1e6).toFixed(0)} MB, with ${sites * siteOf(0).length} resources`;
  console.log(`terraform-check: Check a plan of ${size}, and emit its change`);

  const folder = await mkdtemp(join(tmpdir(), 'netsaga-bench-'));
  try {
    await writeFile(join(folder, 'plan.json'), plan);
    const args = [CLI, 'terraform', 'check', 'plan.json', '--json', '--emit', 'change.yaml'];
    const startedAt = Date.now();
    const { stdout } = spawnSync(process.execPath, args, {
      cwd: folder,
      encoding: 'utf8',
      maxBuffer: BYTES,
    });
    const seconds = (Date.now() - startedAt) / 1000;

    const report = z.object({ hazards: z.number(), warnings: z.number() });
    const { hazards, warnings } = report.parse(JSON.parse(stdout));
    const expected = 3 * Math.ceil(sites / EVERY);
    return judge([
      { name: 'seconds', value: seconds, max: MAX_SECONDS },
      { name: 'hazards', value: hazards, min: expected, max: expected },
      { name: 'warnings', value: warnings, max: 0 },
    ]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
