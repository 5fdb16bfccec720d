/** The plan's checks, made again on the fabric as it is just before a write. */
import type { Objection } from '../../../provider.ts';
import type { ApicApi } from '../api.ts';
import { keyOf, parentOf } from '../dn.ts';
import { clashesOf, gapIn } from '../fabric/flaws.ts';
import { readFabric } from '../fabric/read.ts';
import { Traffic } from '../fabric/traffic.ts';
import { OUR_ANNOTATION, type Mo } from '../objects.ts';
import { listOf } from '../words.ts';
import { objectAt, type ObjectCall, type OwnedClass } from './subject.ts';

export async function objections(
  api: ApicApi,
  className: OwnedClass,
  steps: ObjectCall[],
  existing: Map<string, Mo>,
): Promise<(Objection | undefined)[]> {
  const fabric = await readFabric(api, { domainUsers: className === 'infraRsDomP' });
  const written = fabric.copy();
  for (const { subject, to } of steps) {
    if (to) written.put(objectAt(subject.dn, className, to));
    else written.remove(subject.dn);
  }
  const next = new Traffic(written);
  const losses = new Traffic(fabric).lossesIn(next);

  return steps.map((step) => {
    const { dn } = step.subject;
    const reason = step.to
      ? againstCreating(step, className, next)
      : againstDeleting(step, existing.get(dn), losses.get(dn) ?? [], next);
    if (reason === undefined) return undefined;
    return { result: step.direction === 'undo' && !step.to ? 'kept' : 'blocked', reason };
  });
}

function againstCreating(
  step: ObjectCall,
  className: OwnedClass,
  next: Traffic,
): string | undefined {
  const { dn } = step.subject;
  // An undo puts back what was there, even a relation to nothing or a binding that never worked.
  const isNew = step.direction === 'do';
  const needsTarget = isNew && (className === 'infraRsDomP' || className === 'fvRsDomAtt');
  const missing = [parentOf(dn), ...(needsTarget ? [keyOf(dn)] : [])].find(
    (each) => !next.fabric.get(each),
  );
  if (missing !== undefined) return `${missing} no longer exists.`;
  const use = isNew ? next.use(dn) : undefined;
  return use && (gapIn(next, use) ?? clashesOf(next, use)[0])?.problem;
}

function againstDeleting(
  { subject: { successor, revives = [] }, direction }: ObjectCall,
  mo: Mo | undefined,
  losses: string[],
  next: Traffic,
): string | undefined {
  const dependents = losses.filter((name) => !revives.includes(name));
  if (dependents.length > 0) return `It is now needed by ${listOf(dependents)}.`;
  if (direction === 'undo') {
    const isOurs = mo?.attributes.annotation === OUR_ANNOTATION;
    return isOurs ? undefined : "It does not carry netsaga's annotation, so it is someone else's.";
  }
  if (successor === undefined) return undefined;
  const heir = next.use(successor);
  const flaw = heir ? gapIn(next, heir)?.problem : 'It has been deleted.';
  return flaw && `The binding that replaces it does not work. ${flaw}`;
}
