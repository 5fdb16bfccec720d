import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Config } from '../../model/config.ts';
import { setting } from '../../worker/environment.ts';
import { codeOf, ServerError } from '../../worker/errors.ts';

export function givenToken({ api }: Pick<Config, 'api'>): string | undefined {
  const token = api?.token ?? setting('NETSAGA_TOKEN');
  if (token === undefined || /^[ -~]+$/.test(token)) return token;
  throw new ServerError('The API token cannot be sent in a header: use one line of ASCII text.');
}

export function generateToken(): string {
  return randomBytes(32).toString('base64url');
}

/** The data folder's own token, made on first use. The caller must have claimed the folder. */
export async function keptToken(folder: string): Promise<string> {
  const file = join(folder, 'token');
  const kept = await readFile(file, 'utf8').catch((error: unknown) => {
    if (codeOf(error) === 'ENOENT') return '';
    throw error;
  });
  if (kept.trim() !== '') return kept.trim();
  const token = generateToken();
  await writeFile(file, `${token}\n`, { mode: 0o600 });
  return token;
}
