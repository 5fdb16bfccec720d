import { z } from 'zod';
import { manualSchema, revertSchema } from './builtin.ts';
import { megaportAccountSchema, megaportOperations } from './megaport.ts';

export const accountSchema = z.discriminatedUnion('provider', [megaportAccountSchema]);
export type Account = z.infer<typeof accountSchema>;

export const operationSchema = z.discriminatedUnion('kind', [
  ...megaportOperations,
  manualSchema,
  revertSchema,
]);
export type Operation = z.infer<typeof operationSchema>;
