/** Histories as a release leaves them in Temporal, and as they are kept in test/histories. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { historyFromJSON, historyToJSON, type History } from '@temporalio/common/lib/proto-utils';
import { Worker } from '@temporalio/worker';
import { dataConverter } from '../../worker/codec.ts';
import { createLogger } from '../../worker/log.ts';
import { installRuntime } from '../../worker/runtime.ts';
import { workflowCode } from '../support/index.ts';

export const FOLDER = join(__dirname, '..', 'histories');

/** `moment` says where the workflow stood: for a change, its state. */
export type Recording = { moment: string; workflowId: string; history: History }[];

export function readRecording(file: string): Recording {
  const stored: Recording = JSON.parse(gunzipSync(readFileSync(join(FOLDER, file))).toString());
  return stored.map((each) => ({ ...each, history: historyFromJSON(each.history) }));
}

export function writeRecording(file: string, recording: Recording) {
  const withoutTraces = (key: string, value: unknown) => (key === 'stackTrace' ? undefined : value);
  const stored = recording.map((each) => ({
    ...each,
    history: JSON.parse(historyToJSON(each.history), withoutTraces),
  }));
  writeFileSync(join(FOLDER, file), gzipSync(JSON.stringify(stored)), { flag: 'wx' });
}

/** The name of each history's error, or undefined where it replays. */
export async function errorsIn(recording: Recording, code = workflowCode()) {
  installRuntime(createLogger('silent'));
  const errors = [];
  const options = { workflowBundle: { code }, dataConverter };
  for await (const { error } of Worker.runReplayHistories(options, recording))
    errors.push(error?.name);
  return errors;
}
