import { connect } from '../connect.ts';
import { EXIT } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { renderChange } from '../render/change.ts';

export async function show(
  id: string,
  options: OutputOptions & { plan?: boolean },
): Promise<number> {
  const netsaga = await connect();
  const change = await netsaga.get(id);
  report(options, change, () => renderChange(change, { withPlan: options.plan }));
  return EXIT.success;
}
