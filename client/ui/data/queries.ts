/** What the pages read. Each asks again while it is on screen, which costs a 304 if nothing is new. */
import { keepPreviousData, MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { useMutation, useQuery } from '@tanstack/react-query';
import type {
  QueryState,
  UseMutationResult,
  UseQueryOptions,
  UseQueryResult,
} from '@tanstack/react-query';
import type { z } from 'zod';
import { changeSchema, type Change } from '../../../model/change.ts';
import { inboxSchema, type Inbox } from '../../../model/inbox.ts';
import { inspectionSchema, type Inspection } from '../../../model/inspection.ts';
import { lockBoardSchema } from '../../../model/lock-board.ts';
import type { LockBoard } from '../../../model/locks.ts';
import { isFinal, type State } from '../../../model/states.ts';
import { call, changePath, hasCode, isOutage, SLOW_MS } from './api.ts';
import { firstPath, SESSION_PATH } from './early.ts';

/** A link that drops its packets gives no error until the request times out. */
const LATE_MS = 5000;

const MOVING: State[] = ['planning', 'running', 'rolling-back'];

/** The session may have ended, or another tab may have begun a new one. */
function onError(error: Error): void {
  if (!hasCode(error, 'unauthorized', 'forbidden')) return;
  void queries.invalidateQueries({ queryKey: [SESSION_PATH] });
}

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // A command is never kept back to be sent later, and loopback works with no network.
  defaultOptions: {
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

/** By path, when each reading that is still on its way was asked for. */
const askedAt = new Map<unknown, number>();

/** Of the readings on screen that have stopped arriving, the oldest. */
export function stalled(): QueryState | undefined {
  const isLate = (path: unknown): boolean => Date.now() - (askedAt.get(path) ?? Infinity) > LATE_MS;
  return queries
    .getQueryCache()
    .findAll({ type: 'active' })
    .filter(({ meta, state }) => meta?.isLive && state.data)
    .filter(({ queryKey, state }) => isOutage(state.error) || isLate(queryKey[0]))
    .map(({ state }) => state)
    .sort((a, b) => a.dataUpdatedAt - b.dataUpdatedAt)[0];
}

function keyOf(path: string, verbatim?: boolean): string[] {
  return verbatim ? [path, 'verbatim'] : [path];
}

export function reading<T extends object>(
  schema: z.ZodType<T>,
  path: string,
  verbatim?: boolean,
): UseQueryOptions<T> {
  const queryKey = keyOf(path, verbatim);
  return {
    queryKey,
    queryFn() {
      askedAt.set(path, Date.now());
      const known = queries.getQueryData<T>(queryKey);
      return call(schema, path, { known, verbatim }).finally(() => askedAt.delete(path));
    },
    // Merging would part a reply from its ETag.
    structuralSharing: false,
    // What was read for the first page is not read again as that page is drawn.
    staleTime: 500,
    meta: { isLive: true },
  };
}

export async function readFirstPage(): Promise<void> {
  const path = firstPath();
  if (!path) return;
  const schema = path.startsWith('/v1/inbox') ? inboxSchema : changeSchema;
  await queries.query(reading<object>(schema, path));
}

export function useChange(id: string): UseQueryResult<Change> {
  return useQuery({
    ...reading(changeSchema, changePath(id)),
    refetchInterval: ({ state: { data, error } }) => {
      if (error || !data) return hasCode(error, 'not-found', 'invalid', 'forbidden') ? false : 2000;
      if (isFinal(data.state)) return false;
      return MOVING.includes(data.state) ? 600 : 1500;
    },
  });
}

/** For a request that is to be edited and sent back, whose text must stay as it is. */
export function useVerbatimChange(id: string): UseQueryResult<Change> {
  const options = reading(changeSchema, changePath(id), true);
  return useQuery({ ...options, refetchInterval: 1500, gcTime: 0 });
}

export function useInbox(search: string): UseQueryResult<Inbox> {
  const options = reading(inboxSchema, `/v1/inbox?${search}`);
  return useQuery({
    ...options,
    refetchInterval: ({ state }) => (state.data?.isStale ? 250 : 2000),
    placeholderData: keepPreviousData,
  });
}

export function useLocks(everyMs: number): UseQueryResult<LockBoard> {
  return useQuery({ ...reading(lockBoardSchema, '/v1/locks'), refetchInterval: everyMs });
}

/** It spends the vendor's rate limit, so it is read only when `refetch` is called. */
export function useInspection(id: string): UseQueryResult<Inspection> {
  const path = changePath(id, 'check');
  const queryFn = (): Promise<Inspection> => call(inspectionSchema, path, { timeoutMs: SLOW_MS });
  return useQuery({ queryKey: [path], queryFn, enabled: false });
}

/** A poll that left before the command did must not overwrite its answer. */
async function remember<T>(path: string, answer: T, verbatim?: boolean): Promise<T> {
  await queries.cancelQueries({ queryKey: [path] });
  askedAt.delete(path);
  queries.setQueryData(keyOf(path, verbatim), answer);
  return answer;
}

export async function reread(id: string, { verbatim = false } = {}): Promise<Change> {
  const path = changePath(id);
  return remember(path, await call(changeSchema, path, { verbatim }), verbatim);
}

export async function postChange(path: string, body: object): Promise<Change> {
  const change = await call(changeSchema, path, { body });
  return remember(changePath(change.id), change);
}

export function useFreezeOrder(
  order: 'freeze' | 'unfreeze',
): UseMutationResult<LockBoard, Error, object> {
  return useMutation({
    mutationFn: async (body) =>
      remember('/v1/locks', await call(lockBoardSchema, `/v1/${order}`, { body })),
  });
}
