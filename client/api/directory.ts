import { ROLES, withImplied, type Caller, type Role } from '../../model/identity.ts';
import { isObject } from '../../model/json.ts';
import { text } from '../../model/scalars.ts';
import { hasUsers, spellingOf, type Identities } from '../../model/users.ts';
import { ApiError } from './errors.ts';
import { hashToken } from './token.ts';

const LOCAL_OPERATOR: Caller = { name: 'operator', roles: [...ROLES], fourEyes: false };

/** The one character beyond ASCII whose small form is within it. */
const KELVIN_SIGN = '\u212a';

type Claims = Record<string, unknown>;

/** Turns a proof of identity, however it arrived, into a name and roles. */
export class Directory {
  /** A look-up by hash can leak, in its timing, only something of a hash. */
  readonly #byTokenHash = new Map<string, Caller>();

  constructor(
    private readonly identities: Identities,
    operatorToken?: string,
  ) {
    for (const [name, { roles, tokens }] of Object.entries(identities.users ?? {})) {
      for (const hash of tokens) this.#byTokenHash.set(hash, person(name, roles));
    }
    if (operatorToken !== undefined && !hasUsers(identities)) {
      this.#byTokenHash.set(hashToken(operatorToken), LOCAL_OPERATOR);
    }
  }

  holderOf(token: string | undefined): Caller | undefined {
    return token === undefined ? undefined : this.#byTokenHash.get(hashToken(token));
  }

  /** The person behind claims that the OIDC provider is known to have signed. */
  subjectOf(claims: Claims): Caller | undefined {
    const { oidc, users = {} } = this.identities;
    if (!oidc) return undefined;
    const name = spellingOf(nameIn(claims, oidc.nameClaim), oidc);
    const groups = [claimAt(claims, oidc.groupsClaim)].flat();
    const roles = ROLES.filter((role) => oidc.groups[role]?.some((each) => groups.includes(each)));
    const [userName, user] =
      Object.entries(users).find(
        ([, { signsInAs }]) => signsInAs !== undefined && spellingOf(signsInAs, oidc) === name,
      ) ?? [];
    return person(userName ?? `oidc:${name}`, [...roles, ...(user?.roles ?? [])]);
  }
}

function person(name: string, roles: Role[]): Caller {
  return { name, roles: withImplied(roles), fourEyes: true };
}

function nameIn(claims: Claims, claim: string): string {
  const refuse = (why: string): ApiError =>
    new ApiError('unauthorized', `The token ${why}: ask whoever runs the identity provider.`);
  const value = claimAt(claims, claim);
  const { data: name } = text().safeParse(value);
  // A name that had to be tidied could be someone else's, as could one that folds to plain letters.
  if (name === undefined || name !== value || name.includes(KELVIN_SIGN))
    throw refuse(`has no usable \`${claim}\` claim`);
  if (claim === 'email' && String(claims.email_verified) === 'false') {
    throw refuse('has an email address that is not verified');
  }
  return name;
}

/** A claim's own name may hold dots, as one that is a URL does. */
export function claimAt(claims: Claims, path: string): unknown {
  const inside = (value: unknown, key: string): unknown =>
    isObject(value) ? value[key] : undefined;
  return claims[path] ?? path.split('.').reduce(inside, claims);
}
