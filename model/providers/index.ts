import { z } from 'zod';
import { aciAccountSchema, aciOperations } from './aci.ts';
import { manualSchema, revertSchema } from './builtin.ts';
import { fabricAccountSchema, fabricOperations } from './fabric.ts';
import { megaportAccountSchema, megaportOperations } from './megaport.ts';
import { metalAccountSchema, metalOperations } from './metal.ts';

export const accountSchema = z.discriminatedUnion('provider', [
  megaportAccountSchema,
  metalAccountSchema,
  aciAccountSchema,
  fabricAccountSchema,
]);
export type Account = z.infer<typeof accountSchema>;

export const operationSchema = z.discriminatedUnion('kind', [
  ...megaportOperations,
  ...metalOperations,
  ...aciOperations,
  ...fabricOperations,
  manualSchema,
  revertSchema,
]);
export type Operation = z.infer<typeof operationSchema>;
