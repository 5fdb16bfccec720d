import type { ChangeInput } from '../../client/sdk/index.ts';
import type { Simulator } from '../../simulator/index.ts';

/** A site for each test, so that they can share a stack: `SITE-old` has two VXCs, `SITE-new` none. */
export function worldOf(...sites: string[]) {
  return {
    megaport: {
      ports: sites.flatMap((site) => [
        { name: `${site}-old`, speed: '1G', location: 'Sydney DC1' },
        { name: `${site}-new`, speed: '10G', location: 'Sydney DC2' },
        { name: `${site}-far`, speed: '10G', location: 'Brisbane DC1' },
      ]),
      vxcs: sites.flatMap((site) => [1, 2].map((number) => vxcOf(site, number))),
    },
  };
}

export function vxcOf(site: string, number: number) {
  const end = (port: string) => ({ port: `${site}-${port}`, vlan: 100 + number });
  return { name: `${site}-vxc-${number}`, rateLimit: 10, a: end('old'), b: end('far') };
}

export function evacuation(site: string, extra: Partial<ChangeInput> = {}): ChangeInput {
  const operation = { kind: 'megaport.evacuate', from: `${site}-old`, to: `${site}-new` } as const;
  return { title: `Empty ${site}-old`, operations: [operation], ...extra };
}

export function byHand(title: string, extra: Partial<ChangeInput> = {}): ChangeInput {
  const operation = {
    kind: 'manual',
    title,
    instructions: 'Move the cable.',
    undo: 'Move it back.',
  } as const;
  return { title, operations: [operation], ...extra };
}

/** The names of the ports that the site's VXCs are on, by the vendor's own records. */
export function homesOf({ megaport }: Simulator, site: string): string[] {
  return megaport
    .snapshot()
    .services.filter(({ name }) => name.startsWith(`${site}-`))
    .map(({ ends }) => megaport.port(ends[0]!.portUid).name)
    .sort();
}

export function refuseSecondMove(simulator: Simulator, site: string): void {
  const uids = [1, 2].map((number) => simulator.megaport.service(`${site}-vxc-${number}`).uid);
  simulator.inject({
    match: ({ isWrite, path }) => isWrite && uids.some((uid) => path.endsWith(uid)),
    skip: 1,
    fault: 'refused',
  });
}
