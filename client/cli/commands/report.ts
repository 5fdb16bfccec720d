import { reportInMarkdown } from '../../sdk/index.ts';
import { connect } from '../connect.ts';
import { EXIT } from '../errors.ts';
import { printJson } from '../output.ts';
import type { OutputOptions } from '../output.ts';

export async function report(id: string, { json }: OutputOptions): Promise<number> {
  const netsaga = await connect();
  const data = await netsaga.report(id);
  if (json) printJson(data);
  // It holds no control characters, and wrapping would break its tables.
  else process.stdout.write(reportInMarkdown(data));
  return EXIT.success;
}
