/** One change's notifications to one receiver, in order. It ends when there are none left. */
import { defineSignal, setHandler } from '@temporalio/workflow';
import { NOTIFY_SIGNAL, type Milestone } from '../model/milestone.ts';
import { outside } from './outside.ts';

export async function notifications(receiver: string): Promise<void> {
  const queue: Milestone[] = [];
  let serial = 0;
  setHandler(defineSignal<[Milestone]>(NOTIFY_SIGNAL), (milestone) => {
    if (milestone.serial > serial) queue.push(milestone);
    serial = Math.max(serial, milestone.serial);
  });
  for (let next; (next = queue.shift());) await outside.notify(receiver, next);
}
