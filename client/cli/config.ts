import { existsSync } from 'node:fs';
import { configSchema } from '../../model/config.ts';
import type { Config } from '../../model/config.ts';
import { EXIT, UserError } from './errors.ts';
import { loadFile } from './files.ts';
import { setting } from './home.ts';

export function configFile(): string {
  return setting('NETSAGA_CONFIG') ?? 'netsaga.yaml';
}

/** `withoutAccounts` passes over them and the policy that names them, so no secret need be set. */
export async function loadConfig(
  options: { withoutAccounts?: boolean; file?: string } = {},
): Promise<Config> {
  const { withoutAccounts, file = configFile() } = options;
  if (file !== '-' && !existsSync(file)) {
    throw new UserError(
      `There is no config at ${file}: write one with \`netsaga init\`, or name yours in NETSAGA_CONFIG.`,
      EXIT.invalid,
    );
  }
  return loadFile(file, configSchema, {
    variables: process.env,
    confidential: true,
    skip: withoutAccounts ? ['accounts', 'policy'] : [],
  });
}
