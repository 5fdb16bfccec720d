import { z } from 'zod';
import { megaportAccountSchema, megaportOperations } from './megaport.ts';

export const accountSchema = z.discriminatedUnion('provider', [megaportAccountSchema]);
export type Account = z.infer<typeof accountSchema>;

export const operationSchema = z.discriminatedUnion('kind', [...megaportOperations]);
export type Operation = z.infer<typeof operationSchema>;
