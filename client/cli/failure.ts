import { inspect } from 'node:util';
import { EXIT, InvalidFile, UserError } from './errors.ts';
import { print, printJson } from './output.ts';
import type { OutputOptions } from './output.ts';
import { bold, red } from './text.ts';
import type { Line } from './text.ts';

/** Past this, a person has the wrong file rather than a file with mistakes. */
const MAX_PROBLEMS_SHOWN = 200;

/** Tells the user what went wrong, and returns the exit code. */
export function reportFailure(error: unknown, { json }: OutputOptions): number {
  const message = error instanceof Error ? error.message : String(error);
  const exitCode = error instanceof UserError ? error.exitCode : EXIT.error;
  const debug = process.env.NETSAGA_DEBUG === '1' ? inspect(error).split('\n') : [];
  const problems = error instanceof InvalidFile ? renderProblems(error) : [];
  print([...problems, [red('Error: '), message], ...debug], process.stderr);
  if (json) {
    const code = exitCode === EXIT.invalid ? 'invalid' : 'error';
    const details = error instanceof UserError ? error.details : {};
    printJson({ error: { code, message, ...details } });
  }
  return exitCode;
}

function renderProblems({ file, problems }: InvalidFile): Line[] {
  const hidden = problems.length - MAX_PROBLEMS_SHOWN;
  return [
    ...problems
      .slice(0, MAX_PROBLEMS_SHOWN)
      .map(({ line, column, path, message }) => [
        bold(`${file}:${line}:${column}: `),
        path && `${path}: `,
        message,
      ]),
    ...(hidden > 0 ? [`… and ${hidden} more, which --json lists.`] : []),
  ];
}
