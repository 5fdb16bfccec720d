import { z } from 'zod';
import { policySchema } from './policy.ts';
import { checkPolicy } from './policy-check.ts';
import { accountSchema } from './providers/index.ts';
import { integer, text } from './scalars.ts';
import { checkIdentities, oidcSchema, usersSchema } from './users.ts';

const sectionsSchema = z.strictObject({
  accounts: z.record(z.string(), accountSchema).default({}),
  policy: policySchema,
  workers: integer(1, 100).default(1).describe("How many workers share each account's rate cap"),
  users: usersSchema.optional(),
  oidc: oidcSchema.optional(),
  temporal: z
    .strictObject({
      executable: text(4096).optional().describe('The Temporal CLI that `up` starts'),
      address: text().optional().describe('host:port, for `worker` and `serve`'),
      namespace: text().optional(),
      taskQueue: text().optional(),
    })
    .optional(),
  api: z
    .strictObject({ token: text(4096).optional().describe("The local operator's token") })
    .optional(),
});

/** The config file, after `${ENV}` has been expanded. */
export const configSchema = sectionsSchema.superRefine(
  (config, context) => {
    checkIdentities(config, context);
    checkPolicy(config, context);
  },
  { when: ({ issues }) => issues.length === 0 },
);
export type Config = z.infer<typeof configSchema>;
