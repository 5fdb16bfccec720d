import { randomUUID } from 'node:crypto';
import { expect, it } from '@jest/globals';
import { Client } from '@temporalio/client';
import { CancelledFailure } from '@temporalio/common';
import { MockActivityEnvironment } from '@temporalio/testing';
import { NativeConnection } from '@temporalio/worker';
import { commandChange, standingOf } from '../../activities/itsm/changes.ts';
import { dataConverter } from '../../worker/codec.ts';
import { upgrade } from '../megaport/support.ts';
import { temporalAddress } from '../support/index.ts';
import { scene } from '../support/scene.ts';

it(
  "lets the last worker stop while a ticket waits for its change's answer",
  scene({}, async ({ netsaga, namespace, stopWorker, startWorker }) => {
    const { id } = await netsaga.submit(upgrade(), { id: randomUUID() });
    await stopWorker();
    // The kind of connection that a worker gives its activities.
    const connection = await NativeConnection.connect({ address: temporalAddress() });
    const client = new Client({ connection, namespace, dataConverter });

    const asks = [() => standingOf(id), () => commandChange(id, { type: 'pause', by: 'a' })];
    try {
      for (const ask of asks) {
        const activity = new MockActivityEnvironment(undefined, { client });
        const asked = activity.run<[], unknown, typeof ask>(ask);
        activity.cancel('WORKER_SHUTDOWN');
        await expect(asked).rejects.toBeInstanceOf(CancelledFailure);
      }
    } finally {
      // The calls that were given up are still waiting for a worker.
      await startWorker();
      await connection.close();
    }
  }),
);
