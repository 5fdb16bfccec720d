import { stringify } from 'yaml';
import { ROLES } from '../../../model/identity.ts';
import { userNameSchema } from '../../../model/users.ts';
import { generateToken, hashToken } from '../../api/token.ts';
import { EXIT, UserError } from '../errors.ts';
import { report } from '../output.ts';
import type { OutputOptions } from '../output.ts';
import { bold, paragraphs, section } from '../text.ts';

/** It asks no server and writes no file: a token is worth nothing until its hash is in the config. */
export function createToken(
  user = 'their-name',
  options: OutputOptions & { role: string[] },
): number {
  const problem = userNameSchema.safeParse(user).error?.issues[0];
  if (problem) throw new UserError(`${problem.message}.`, EXIT.invalid);
  const roles = options.role.flatMap((typed) => typed.split(','));
  if (!roles.every((role) => ROLES.some((known) => known === role))) {
    throw new UserError(`A role is one of ${ROLES.join(', ')}.`, EXIT.invalid);
  }

  const token = generateToken();
  const hash = hashToken(token);
  const lines = stringify({ users: { [user]: { roles, tokens: [hash] } } }).trimEnd();
  report(options, { token, hash }, () =>
    paragraphs(
      section(bold('The token, for NETSAGA_TOKEN. It is not kept, or shown again:'), [token]),
      [bold("Add its hash to the server's config, and restart the server:"), ...lines.split('\n')],
    ),
  );
  return EXIT.success;
}
