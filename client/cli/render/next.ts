/** The commands that move a change on from where it is. */
import type { Change } from '../../../model/change.ts';
import { bold, dim, section, table } from '../text.ts';
import type { Line } from '../text.ts';
import { askedSteps } from './progress.ts';

type Offer = [command: string, effect: string];

export function renderNext(change: Change): Line[] {
  const { id, state, plan, attention, confirmBy, refusals = {} } = change;
  const isLastWord = plan?.pointOfNoReturn && plan.soakMs === undefined;
  const kept = `keep the cutover${isLastWord ? ', and pass the point of no return' : ''}`;
  const keep: Offer[] = confirmBy ? [[`confirm ${id}`, kept]] : [];
  const isOpen = ([command]: Offer): boolean => !(command.replace(/ .*/, '') in refusals);
  const offers = [...keep, ...offersIn(change)].filter(isOpen);
  const waysOut = (state === 'needs-attention' ? attention?.waysOut : undefined) ?? [];
  return [
    ...section(
      bold('Ways out'),
      waysOut.flatMap(({ resolution, effect }) => [
        `netsaga resolve ${id} ${resolution}`,
        dim(`    ${effect}`),
      ]),
    ),
    ...section(
      bold('Next'),
      table(offers.map(([command, effect]) => [`netsaga ${command}`, dim(effect)])),
    ),
  ];
}

function offersIn(change: Change): Offer[] {
  const { id, state, plan, confirmBy } = change;
  const rollBack: Offer = [`rollback ${id}`, 'undo what it has done'];
  switch (state) {
    case 'awaiting-approval':
      return [
        [`approve ${id} --digest ${plan?.digest ?? ''}`, 'carry out this plan'],
        [`reject ${id}`, 'turn it down'],
      ];
    case 'waiting-for-locks':
      return [['locks', 'see who holds what']];
    case 'awaiting-reschedule':
      return [
        [`reschedule ${id} --start TIME --end TIME --timezone ZONE`, 'give it a new window'],
        [`cancel ${id}`, 'give it up'],
      ];
    case 'frozen':
      return [[`override-freeze ${id} --reason WHY`, 'as an admin, let it through'], rollBack];
    case 'paused':
      return [[`resume ${id}`, 'go on'], rollBack];
    case 'awaiting-acknowledgement':
      return askedSteps(change).flatMap(({ number }): Offer[] => [
        [`acknowledge ${id} ${number}`, 'it is done'],
        [`acknowledge ${id} ${number} --failed --reason WHY`, 'it could not be done'],
      ]);
    case 'awaiting-confirmation':
      return confirmBy ? [rollBack] : [[`confirm ${id}`, 'pass the point of no return'], rollBack];
    default:
      return [];
  }
}
