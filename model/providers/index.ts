import { z } from 'zod';
import { megaportAccountSchema, megaportOperations } from './megaport.ts';
import { aciAccountSchema, aciOperations } from './aci.ts';

export const accountSchema = z.discriminatedUnion('provider', [
  megaportAccountSchema,
  aciAccountSchema,
]);
export type Account = z.infer<typeof accountSchema>;

export const operationSchema = z.discriminatedUnion('kind', [
  ...megaportOperations,
  ...aciOperations,
]);
export type Operation = z.infer<typeof operationSchema>;
