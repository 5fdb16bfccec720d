import { continueAsNew, workflowInfo } from '@temporalio/workflow';
import type { Listing } from '../../activities/itsm/poll.ts';
import { outside } from '../outside.ts';

/** Nudges an ITSM's tickets as they change, until the workers' config no longer asks for that. */
export async function ticketPoll(
  system: string,
  last: Listing = { versions: {}, nextPollAt: 0 },
): Promise<void> {
  for (
    let listing: Listing | null = last;
    listing;
    listing = await outside.pollTickets(system, listing)
  ) {
    if (workflowInfo().continueAsNewSuggested)
      await continueAsNew<typeof ticketPoll>(system, listing);
  }
}
