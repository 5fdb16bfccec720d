/** Why a button is off. The server decides for itself; this only spares a person the attempt. */
import type { Change } from '../../../model/change.ts';
import type { Command } from '../../../model/command.ts';
import { ROLE_FOR, type Action, type Caller } from '../../../model/identity.ts';
import { mayBeSamePerson } from '../../../model/person.ts';
import { isFinal } from '../../../model/states.ts';
import { hasWritten } from './items.ts';

export type Verb = Command['type'] | 'revert';

export function lackOfRole({ roles }: Caller, action: Action): string | undefined {
  const role = ROLE_FOR[action];
  return role === null || roles.includes(role)
    ? undefined
    : `This needs the ${role} role, which you do not have.`;
}

export function obstacleTo(verb: Verb, change: Change, caller: Caller): string | undefined {
  return byState(verb, change) ?? lackOfRole(caller, verb) ?? byPerson(verb, change, caller);
}

function byState(verb: Verb, change: Change): string | undefined {
  const hasEnded = isFinal(change.state);
  if (verb !== 'revert') return hasEnded ? 'The change has ended.' : change.refusals?.[verb];
  if (!hasEnded) return 'Only a change that has ended can be reverted.';
  const isInPlace = change.state === 'completed' ? hasWritten(change) : change.remains.length > 0;
  return isInPlace ? undefined : 'It left nothing in place to revert.';
}

function byPerson(verb: Verb, change: Change, { name, fourEyes }: Caller): string | undefined {
  if (verb !== 'approve') return undefined;
  const isCaller = (other: string): boolean => mayBeSamePerson(other, name);
  if (fourEyes && isCaller(change.submittedBy)) {
    return 'You submitted this change, so someone else must approve it.';
  }
  if (fourEyes && change.authors?.some(isCaller)) {
    return 'You amended this change, so someone else must approve it.';
  }
  return change.approvals?.some(({ by }) => isCaller(by))
    ? 'You have approved this plan. It now needs someone else.'
    : undefined;
}

/**
 * What must be typed before a step that cannot be undone: the name by which the change file and
 * the step's summary both call its resource, or else the change's id.
 */
export function nameToType({ id, plan, request }: Change): string | undefined {
  const step = plan?.steps.find((each) => each.id === plan.pointOfNoReturn);
  if (!step) return undefined;
  const words = ` ${step.summary.replace(/[(),"]/g, ' ')} `;
  const names = Object.values(request.operations[step.operation] ?? {}).flatMap((value) =>
    typeof value === 'string' || typeof value === 'number' ? String(value) : [],
  );
  return names.find((name) => words.includes(` ${name} `)) ?? id;
}
