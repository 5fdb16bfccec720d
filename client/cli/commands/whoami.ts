import { connect } from '../connect.ts';
import { EXIT } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { bold, dim } from '../text.ts';

export async function whoami(options: OutputOptions): Promise<number> {
  const caller = await (await connect()).me();
  const { name, roles, fourEyes } = caller;
  report(options, caller, () => [
    [bold(name), `: ${roles.join(', ') || 'no role'}`],
    ...(fourEyes ? [] : [dim('The server has no users, so you may approve your own changes.')]),
  ]);
  return EXIT.success;
}
