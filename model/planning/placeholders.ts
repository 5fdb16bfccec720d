import { nearest } from '../document/suggest.ts';
import type { Draft } from './draft.ts';

const FIELDS = ['name', 'id', 'vlan', 'newVlan', 'from', 'to'] as const;

/** Replaces `{{service.name}}` and its like in a hook. Other braces are the user's own text. */
export function fill(
  text: string,
  draft: Draft,
  escape = (value: string): string => value,
): string {
  const { service } = draft;
  return text.replace(/\{\{\s*service\.(\w*)\s*\}\}/g, (placeholder, typed: string) => {
    const field = FIELDS.find((known) => known === typed);
    const value = field && service?.[field];
    if (value !== undefined) return escape(String(value));
    if (!field) {
      const near = nearest(typed, [...FIELDS]);
      const advice = near ? `Did you mean {{service.${near}}}?` : `It has: ${FIELDS.join(', ')}.`;
      draft.block(`A service has no "${typed}".`, advice);
    } else if (service) {
      draft.block(`${placeholder} has no value for the service "${service.name}".`);
    } else {
      draft.block(`${placeholder} has a value only under \`each\`.`);
    }
    return placeholder;
  });
}
