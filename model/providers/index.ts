import { z } from 'zod';
import { aciAccountSchema, aciOperations } from './aci.ts';
import { manualSchema, revertSchema } from './builtin.ts';
import { fabricAccountSchema, fabricOperations } from './fabric.ts';
import { megaportAccountSchema, megaportOperations } from './megaport.ts';
import { metalAccountSchema, metalOperations } from './metal.ts';
import { ownAccounts } from './own-accounts.ts';
import { ownOperations } from './own.ts';

export const accountSchema = z.discriminatedUnion('provider', [
  megaportAccountSchema,
  metalAccountSchema,
  aciAccountSchema,
  ...ownAccounts,
  fabricAccountSchema,
]);
export type Account = z.infer<typeof accountSchema>;

export const operationSchema = z.discriminatedUnion('kind', [
  ...megaportOperations,
  ...metalOperations,
  ...aciOperations,
  ...fabricOperations,
  manualSchema,
  ...ownOperations,
  revertSchema,
]);
export type Operation = z.infer<typeof operationSchema>;
