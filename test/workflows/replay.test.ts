/**
 * Changes in flight must survive a deployment. Each file in test/histories is what a release left
 * in Temporal, and today's workflows must replay it. Files are added there, and never replaced.
 * NETSAGA_RECORD_HISTORY=NAME adds the run below as NAME.json.gz.
 */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import { historyFromJSON, historyToJSON, type History } from '@temporalio/common/lib/proto-utils';
import { Worker } from '@temporalio/worker';
import { lockWorkflowId } from '../../model/locks.ts';
import { workflowIdOf } from '../../model/temporal.ts';
import { dataConverter } from '../../worker/codec.ts';
import { createLogger } from '../../worker/log.ts';
import { installRuntime } from '../../worker/runtime.ts';
import { isMove, unconfirmed, upgrade } from '../megaport/support.ts';
import { workflowCode } from '../support/index.ts';
import { scene } from '../support/scene.ts';

const FOLDER = join(__dirname, '..', 'histories');

type Recording = { workflowId: string; history: History }[];

function read(file: string): Recording {
  const stored = JSON.parse(gunzipSync(readFileSync(join(FOLDER, file))).toString());
  return Object.entries(stored).map(([workflowId, json]) => ({
    workflowId,
    history: historyFromJSON(json),
  }));
}

async function errorsIn(recording: Recording, code = workflowCode()) {
  installRuntime(createLogger('silent'));
  const errors = [];
  for await (const { error } of Worker.runReplayHistories(
    { workflowBundle: { code }, dataConverter },
    recording,
  )) {
    errors.push(error?.name);
  }
  return errors;
}

describe('histories', () => {
  it(
    'replay as they are recorded, and hold no credential',
    scene({}, async ({ simulator, netsaga, temporal, taskQueue, run, until }) => {
      simulator.inject({ match: isMove, fault: 'throttled' });
      simulator.inject({ match: isMove, skip: 2, fault: 'refused' });
      const failed = await run({ ...upgrade(), onFailure: 'hold' }, 'needs-attention');
      await netsaga.resolve(failed.id, 'rollback');
      await until(failed.id, 'rolled-back');
      const done = await run(unconfirmed(upgrade({ term: 12 })), 'awaiting-confirmation');
      await netsaga.confirm(done.id);
      await until(done.id, 'completed');

      const recording: Recording = [];
      for (const workflowId of [
        workflowIdOf(failed.id),
        workflowIdOf(done.id),
        lockWorkflowId(taskQueue),
      ]) {
        const handle = temporal.workflow.getHandle(workflowId);
        await handle.result();
        recording.push({ workflowId, history: await handle.fetchHistory() });
      }
      expect(await errorsIn(recording)).toEqual([undefined, undefined, undefined]);

      const payloads: string[] = [];
      const stored = recording.map(({ workflowId, history }) => [
        workflowId,
        JSON.parse(historyToJSON(history), (key, value) => {
          if (key === 'stackTrace') return undefined;
          if (key !== 'data') return value;
          const bytes = Buffer.from(value, 'base64');
          payloads.push((bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString());
          return value;
        }),
      ]);
      expect(payloads.join()).toContain('syd-aws-prod');
      expect(payloads.join()).not.toMatch(/demo|Bearer|Basic|secretKey/);

      const name = process.env.NETSAGA_RECORD_HISTORY;
      if (name)
        writeFileSync(
          join(FOLDER, `${name}.json.gz`),
          gzipSync(JSON.stringify(Object.fromEntries(stored))),
        );
    }),
  );

  it('that earlier releases recorded still replay', async () => {
    const recording = readdirSync(FOLDER).flatMap(read);
    expect(recording.length).toBeGreaterThan(0);
    expect(await errorsIn(recording)).toEqual(recording.map(() => undefined));
  });

  it('do not replay on workflows that act differently', async () => {
    const altered = workflowCode().replace('reads.review(', 'reads.plan(');
    expect(await errorsIn(readdirSync(FOLDER).flatMap(read), altered)).toContain(
      'DeterminismViolationError',
    );
  });
});
