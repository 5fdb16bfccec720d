import type { StepSpec } from '../../../../model/planning/draft.ts';
import type { Need } from '../../../../model/step.ts';
import { includesVlan, listOf } from '../resources.ts';
import { KINDS } from '../steps/index.ts';
import { facts, type Goal, type PortGoal, type VlanRef } from './goal.ts';

/** Enough for any port, and few enough that one attempt's requests leave in time. */
const ATTACHMENTS_PER_ATTEMPT = 10;

type PortStep = Omit<StepSpec, 'phase' | 'locks' | 'subject'> & { subject?: object };

/** Words each step on one device, and adds it to the operation that asked for it. Answers its id. */
export class DeviceSteps {
  constructor(private readonly goal: Goal) {}

  attach(port: PortGoal, vlan: VlanRef, needs: Need[]): string {
    const verb = includesVlan(port.now.vlans, vlan) ? 'Reattach' : 'Attach';
    const creation = typeof vlan.id === 'string' ? [] : [vlan.id.$step];
    return this.add(port, {
      ...this.attachment(port, vlan, true),
      summary: `${verb} VLAN ${vlan.vxlan} to ${this.goal.label(port.now)}`,
      needs: [...creation.map((step) => ({ step, why: 'the VLAN must exist' })), ...needs],
    });
  }

  detach(port: PortGoal, vlan: VlanRef, needs: Need[]): string {
    const until = includesVlan(port.vlans, vlan) ? ' until it is reattached in the new mode' : '';
    return this.add(port, {
      ...this.attachment(port, vlan, false),
      summary: `Detach VLAN ${vlan.vxlan} from ${this.goal.label(port.now)}`,
      traffic: `The VLAN stops on this port${until}`,
      needs,
    });
  }

  native(port: PortGoal, before: VlanRef | null, after: VlanRef | null, needs: Need[]): string {
    const where = this.goal.label(port.now);
    return this.add(port, {
      id: after ? 'set-native' : 'clear-native',
      kind: KINDS.native,
      summary: after
        ? `Make VLAN ${after.vxlan} native on ${where}`
        : `Clear the native VLAN of ${where}`,
      fact: facts.native(port.now),
      before,
      after,
      needs,
      traffic: after ? 'Untagged frames go to this VLAN' : 'Untagged frames are dropped',
    });
  }

  members(bond: PortGoal, before: string[], after: string[], needs: Need[]): string {
    const isJoining = after.length > before.length;
    const [more, fewer] = isJoining ? [after, before] : [before, after];
    const moving = listOf(more.filter((name) => !fewer.includes(name)));
    const { name, id } = bond.now;
    const left = after.length > 0 ? 'has no second link to fail over to' : 'stops carrying traffic';
    return this.add(bond, {
      id: isJoining ? 'bond' : 'unbond',
      kind: KINDS.members,
      summary: `${isJoining ? 'Bond' : 'Unbond'} ${moving} of ${this.goal.device.hostname}`,
      fact: `members/${id}`,
      before,
      after,
      needs,
      traffic: isJoining
        ? `The server must run ${moving} as part of ${name}`
        : `${name} ${left}, and the server must take ${moving} out of it`,
    });
  }

  convert(bond: PortGoal, needs: Need[]): string {
    const { device, layer } = this.goal;
    const addresses = device.addresses.map(({ address }) => address).sort();
    if (layer === 2) {
      this.goal
        .ownerOf()
        .warn(
          `${device.hostname} loses ${listOf(addresses)} for good: going back to layer 3 gives it other addresses.`,
        );
    }
    return this.add(bond, {
      id: 'convert',
      kind: KINDS.layer,
      summary: `Convert ${this.goal.label(bond.now)} to layer ${layer}`,
      fact: `layer/${bond.now.id}`,
      subject: { addresses },
      before: device.layer,
      after: layer,
      needs,
      reversibility: layer === 2 ? 'irreversible' : 'reversible',
      traffic:
        layer === 2
          ? `Removes ${listOf(addresses)}, leaving only its VLANs and the serial console`
          : 'It gets new management addresses, which the server must be given',
    });
  }

  /** The bond has no VLANs at this point, so a device on its way to `hybrid-bonded` reads `layer3`. */
  verify(bond: PortGoal, needs: Need[]): string {
    const { device, mode = null } = this.goal;
    const expected = mode === 'hybrid-bonded' ? 'layer3' : mode;
    return this.add(bond, {
      id: 'verify',
      kind: KINDS.mode,
      action: 'gate',
      summary: `Verify that ${device.hostname} is in ${expected ?? ''} mode`,
      fact: facts.mode(device),
      before: null,
      after: expected,
      needs,
    });
  }

  private attachment(port: PortGoal, vlan: VlanRef, after: boolean): Omit<PortStep, 'summary'> {
    return {
      id: `${after ? 'attach' : 'detach'}/${vlan.vxlan}`,
      kind: KINDS.attachment,
      fact: facts.attachment(port.now, vlan),
      subject: { vlan },
      before: !after,
      after,
      writeBatch: ATTACHMENTS_PER_ATTEMPT,
    };
  }

  private add({ now: port }: PortGoal, step: PortStep): string {
    const { id: device } = this.goal.device;
    return this.goal.ownerOf(step.fact).add({
      ...step,
      id: `${device}/${port.name}/${step.id}`,
      phase: 'cutover',
      subject: { device, port: port.id, ...step.subject },
      locks: [`metal/device/${device}`],
      // Writes to one port fail when they meet, and writes to its siblings race.
      lanes: [device],
      batch: device,
    });
  }
}
