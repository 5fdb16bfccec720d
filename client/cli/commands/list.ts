import type { ChangeSummary, State } from '../../sdk/index.ts';
import { connect } from '../connect.ts';
import { EXIT } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { renderList } from '../render/change.ts';
import { dim } from '../text.ts';

const PAGE_SIZE = 100;

export async function list(
  options: OutputOptions & { state?: State; limit: number },
): Promise<number> {
  const { state, limit } = options;
  const netsaga = await connect();
  const found: ChangeSummary[] = [];
  let pageToken: string | undefined;
  // One change past the limit tells whether there are more.
  do {
    const page = await netsaga.list({ state, pageToken, limit: Math.min(limit + 1, PAGE_SIZE) });
    found.push(...page.changes);
    pageToken = page.nextPageToken;
  } while (pageToken && found.length <= limit);

  const changes = found.slice(0, limit);
  const more = found.length > limit;
  report(options, { changes, more }, () =>
    changes.length === 0
      ? [state ? `No change is ${state}.` : 'No changes yet: start one with `netsaga submit FILE`.']
      : [...renderList(changes), ...(more ? [dim('There are more: raise --limit.')] : [])],
  );
  return EXIT.success;
}
