import { parentOf } from '../dn.ts';
import type { Fabric } from './fabric.ts';
import { isBundle, type Path } from './paths.ts';

const BUNDLE = 'uni/infra/funcprof/accbundle-';
const PLAIN_PORT = /^eth\d+\/\d+$/;

/** Which policy group, and so which AAEP, the leaf and interface profiles give each port. */
export class Ports {
  /** By leaf and port, as `101/eth1/7`. */
  private readonly groups = new Map<string, string>();
  private readonly leavesByAaep = new Map<string | undefined, Set<number>>();

  constructor(private readonly fabric: Fabric) {
    for (const { dn, attributes } of fabric.all('infraNodeBlk')) {
      const selectors = fabric
        .targets(parentOf(parentOf(dn)), 'infraRsAccPortP')
        .flatMap((profile) => fabric.children(profile, 'infraHPortS'));
      for (const leaf of span(attributes.from_, attributes.to_)) {
        for (const selector of selectors) this.select(leaf, selector.dn);
      }
    }
  }

  /** The policy of a FEX port or a breakout port is somewhere that netsaga does not read. */
  isTraceable(path: Path): boolean {
    return path.fex === undefined && (isBundle(path) || PLAIN_PORT.test(path.port));
  }

  /** A port that no profile selects may be unused, or may be configured in some other way. */
  hasKnownPolicy(path: Path): boolean {
    return this.groupOf(path) !== undefined;
  }

  aaepOf(path: Path): string | undefined {
    const group = this.groupOf(path);
    return group === undefined || this.bundleOf(path) ? undefined : this.aaepOfGroup(group);
  }

  /** The port channel or vPC that a single port is a member of. */
  bundleOf(path: Path): string | undefined {
    const group = isBundle(path) ? undefined : this.groupOf(path);
    return group?.startsWith(BUNDLE) ? group.slice(BUNDLE.length) : undefined;
  }

  leavesOf(aaep: string): number[] {
    return [...(this.leavesByAaep.get(aaep) ?? [])];
  }

  private groupOf(path: Path): string | undefined {
    if (!this.isTraceable(path)) return undefined;
    if (isBundle(path)) return BUNDLE + path.port;
    return this.groups.get(`${path.leaves.join('-')}/${path.port}`);
  }

  private aaepOfGroup(group: string): string | undefined {
    return this.fabric.targets(group, 'infraRsAttEntP').find((aaep) => this.fabric.get(aaep));
  }

  private select(leaf: number, selector: string): void {
    const [group] = this.fabric.targets(selector, 'infraRsAccBaseGrp');
    if (group === undefined) return;
    const aaep = this.aaepOfGroup(group);
    this.leavesByAaep.set(aaep, (this.leavesByAaep.get(aaep) ?? new Set<number>()).add(leaf));
    for (const { attributes: block } of this.fabric.children(selector, 'infraPortBlk')) {
      for (const card of span(block.fromCard, block.toCard)) {
        for (const port of span(block.fromPort, block.toPort)) {
          this.groups.set(`${leaf}/eth${card}/${port}`, group);
        }
      }
    }
  }
}

function span(from = '', to = from): number[] {
  return Array.from(
    { length: Number(to) - Number(from) + 1 },
    (_, offset) => Number(from) + offset,
  );
}
