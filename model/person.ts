/** An ITSM spells a name in its own case, and knows nothing of how its owner signs in here. */
export function mayBeSamePerson(one: string, other: string): boolean {
  const bare = (name: string): string => name.toLowerCase().replace(/^oidc:/, '');
  return bare(one) === bare(other);
}
