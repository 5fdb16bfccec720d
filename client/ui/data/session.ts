import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { z } from 'zod';
import { SIGN_IN_FAILURES, welcomeSchema } from '../../../model/ui.ts';
import type { Session, SignInFailure, Welcome } from '../../../model/ui.ts';
import { call, setCsrfToken } from './api.ts';
import { SESSION_PATH } from './early.ts';
import { queries } from './queries.ts';

const FAILURES: Record<SignInFailure, string> = {
  denied: 'The identity provider did not let you in.',
  stale: 'That sign-in took too long, or began in another window. Try again.',
  provider:
    "The sign-in could not be completed with the identity provider. The server's log says why.",
  identity:
    "The identity provider gave no name that netsaga can rely on. The server's log says why.",
};

const nothing = z.object({});

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = use(SessionContext);
  if (!session) throw new Error('Nobody is signed in.');
  return session;
}

const WELCOME: UseQueryOptions<Welcome> = {
  queryKey: [SESSION_PATH],
  async queryFn() {
    const welcome = await call(welcomeSchema, SESSION_PATH);
    setCsrfToken(welcome.session?.csrf ?? '');
    // Whoever signs in next must not be shown what the last person read.
    if (!welcome.session)
      queries.removeQueries({ predicate: (q) => q.queryKey[0] !== SESSION_PATH });
    return welcome;
  },
  staleTime: 500,
};

export function readWelcome(): Promise<Welcome> {
  return queries.query(WELCOME);
}

export function useWelcome(): UseQueryResult<Welcome> {
  return useQuery({ ...WELCOME, refetchInterval: ({ state }) => (state.error ? 2000 : 60_000) });
}

export async function signIn(body: { token: string } | { code: string }): Promise<void> {
  await call(nothing, '/auth/sign-in', { body });
  await queries.invalidateQueries({ queryKey: [SESSION_PATH] });
}

export async function signOut(): Promise<void> {
  await call(nothing, '/auth/sign-out', { body: {} });
  // A draft is not for whoever signs in next.
  sessionStorage.clear();
  location.assign('/');
}

/** Acts on what a one-time link or the identity provider left in the address. Answers any complaint. */
export async function arrive(): Promise<string | undefined> {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const code = fragment.get('code');
  const failure = z.enum(SIGN_IN_FAILURES).safeParse(fragment.get('failure')).data;
  if (code || failure) history.replaceState(null, '', location.pathname + location.search);
  if (!code) return failure && FAILURES[failure];
  return signIn({ code }).then(
    () => undefined,
    (error: unknown) => (error instanceof Error ? error.message : undefined),
  );
}
