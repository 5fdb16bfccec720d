/** A path is where a static binding points: a port, a port channel or a vPC. */

export interface Path {
  leaves: number[];
  fex?: string;
  /** `eth1/7`, or the name of a bundle's policy group. */
  port: string;
}

const PATH =
  /^topology\/pod-\d+\/(?:prot)?paths-([\d-]+)\/(?:ext\w*paths-([\d-]+)\/)?pathep-\[(.*)\]$/;

export function parsePath(dn: string): Path {
  const [, leaves, fex, port = dn] = PATH.exec(dn) ?? [];
  return { leaves: leaves?.split('-').map(Number) ?? [], fex, port };
}

/** `101/eth1/7`, `101/pc-backup` or `101-102/vpc-esx`. */
export function pathName(dn: string): string {
  const { leaves, fex, port } = parsePath(dn);
  return [leaves.join('-'), fex && `fex${fex}`, port].filter(Boolean).join('/');
}

export function isBundle({ port }: Path): boolean {
  return !port.includes('/');
}
