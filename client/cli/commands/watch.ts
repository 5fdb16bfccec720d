import { connect } from '../connect.ts';
import { followToExit } from '../follow.ts';
import type { OutputOptions } from '../output.ts';

export async function watch(id: string, options: OutputOptions): Promise<number> {
  return followToExit(await connect(), id, options);
}
