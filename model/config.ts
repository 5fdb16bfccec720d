import { z } from 'zod';
import { policySchema } from './policy.ts';
import { accountSchema } from './providers/index.ts';
import { text } from './scalars.ts';

/** The config file, after `${ENV}` has been expanded. */
export const configSchema = z.strictObject({
  accounts: z.record(z.string(), accountSchema).default({}),
  policy: policySchema,
  temporal: z
    .strictObject({
      executable: text(4096).optional().describe('The Temporal CLI that `up` starts'),
      address: text().optional().describe('host:port, for `worker` and `serve`'),
      namespace: text().optional(),
      taskQueue: text().optional(),
    })
    .optional(),
  api: z
    .strictObject({ token: text(4096).optional().describe('The bearer token of the HTTP API') })
    .optional(),
});
export type Config = z.infer<typeof configSchema>;
