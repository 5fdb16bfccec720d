/** What belongs to no one change: the caller, the locks and the freeze. */
import { z } from 'zod';
import { callerSchema } from '../../../model/identity.ts';
import { lockBoardSchema } from '../../../model/lock-board.ts';
import { orderFreeze, readLocks } from '../locks.ts';
import type { Backend } from '../temporal.ts';
import { errors, requiredReason, type App } from './shared.ts';

const response = { 200: lockBoardSchema, ...errors };

export function addTeamRoutes(app: App, backend: Backend): void {
  app.get(
    '/v1/me',
    {
      schema: {
        operationId: 'me',
        summary: "Read the caller's name and roles",
        response: { 200: callerSchema, ...errors },
      },
    },
    ({ caller }) => caller,
  );

  app.get(
    '/v1/locks',
    {
      schema: {
        operationId: 'locks',
        summary: 'Read who holds which locks, who waits, and the freeze',
        response,
      },
    },
    () => readLocks(backend),
  );

  app.post(
    '/v1/freeze',
    {
      schema: {
        operationId: 'freeze',
        summary: 'Hold every change at its next step. Rollbacks go on',
        body: z.strictObject({ reason: requiredReason }),
        response,
      },
    },
    ({ body, caller }) => orderFreeze(backend, { frozen: true, by: caller.name, ...body }),
  );

  app.post(
    '/v1/unfreeze',
    {
      schema: {
        operationId: 'unfreeze',
        summary: 'Lift the freeze',
        body: z.strictObject({}).nullish(),
        response,
      },
    },
    ({ caller }) => orderFreeze(backend, { frozen: false, by: caller.name }),
  );
}
