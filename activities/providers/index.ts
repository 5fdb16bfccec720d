import type { Account } from '../../model/providers/index.ts';
import type { Connection } from '../provider.ts';
import { connectMegaport } from './megaport/index.ts';

/** Makes no request: an account logs in when it is first used. */
export function connect(name: string, account: Account): Connection {
  return connectMegaport(name, account);
}
