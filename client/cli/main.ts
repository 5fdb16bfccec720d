#!/usr/bin/env node
import { CommanderError } from 'commander';
import { EXIT, UserError } from './errors.ts';
import { tolerateClosedPipes } from './pipes.ts';
import { createProgram } from './program.ts';

tolerateClosedPipes();

// Read by hand, since a usage error comes before any option has been parsed.
const output = { json: process.argv.includes('--json') };

// The process ends by itself and never by `process.exit`, which would cut long output short.
try {
  await createProgram((exitCode) => (process.exitCode = exitCode)).parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) {
    await fail(error);
  } else if (error.code === 'commander.help') {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.invalid;
  } else if (error.exitCode !== 0) {
    await fail(usageError(error));
  }
}

/** What renders a failure is loaded only for one, so that help is quick. */
async function fail(error: unknown): Promise<void> {
  const { reportFailure } = await import('./failure.ts');
  process.exitCode = reportFailure(error, output);
}

function usageError({ message }: CommanderError): UserError {
  const sentence = message.replace(/^error: (.)/, (_, first: string) => first.toUpperCase());
  const hinted = sentence.includes('Did you mean')
    ? sentence.replace(/\n\((.*)\)/, '. $1')
    : `${sentence.replace(/\.$/, '')} (see --help).`;
  return new UserError(hinted, EXIT.invalid);
}
