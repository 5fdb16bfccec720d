/** Changes in flight must survive a deployment, so today's workflows replay every release's histories. */
import { readdirSync } from 'node:fs';
import { describe, expect, it } from '@jest/globals';
import { isFinal, STATES } from '../../model/states.ts';
import { workflowCode } from '../support/index.ts';
import { errorsIn, FOLDER, readRecording } from './recording.ts';

const recording = readdirSync(FOLDER).flatMap(readRecording);

describe('recorded histories', () => {
  it('cover every state in which a change can meet a deployment', () => {
    const moments = recording.map(({ moment }) => moment);
    expect(STATES.filter((state) => !isFinal(state) && !moments.includes(state))).toEqual([]);
  });

  it('still replay', async () => {
    expect(await errorsIn(recording)).toEqual(recording.map(() => undefined));
  });

  it('do not replay on workflows that act differently', async () => {
    const altered = workflowCode().replace('reads.review(', 'reads.plan(');
    const completed = recording.filter(({ moment }) => moment === 'completed');
    expect(await errorsIn(completed, altered)).toContain('DeterminismViolationError');
  });
});
