import { connect } from '../connect.ts';
import { EXIT } from '../errors.ts';
import { print, printJson } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { renderInspection } from '../render/inspection.ts';

export async function check(
  id: string,
  { json, exitCode }: OutputOptions & { exitCode?: boolean },
): Promise<number> {
  const netsaga = await connect();
  const inspection = await netsaga.check(id);
  if (json) printJson(inspection);
  else print(renderInspection(inspection, await netsaga.get(id)));
  return exitCode && inspection.drifted ? EXIT.drifted : EXIT.success;
}
