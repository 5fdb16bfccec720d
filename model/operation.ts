import { text } from './scalars.ts';

/** The keys that every operation has, whatever its provider. */
export const operationFields = {
  account: text().optional().describe('Needed where the provider has more than one account'),
};

/** `megaport` for `megaport.replace-port`. */
export function providerOf(kind: string): string {
  return kind.slice(0, kind.indexOf('.'));
}
