/** What a change says of its steps, which the pages draw as it comes. */
import { expect, test } from '@jest/globals';
import { failing, writes } from '../engine/steps.ts';
import { Toy } from '../engine/toy.ts';

test('a stopped change reports a step that it never sent as pending', () => {
  const steps = ['a', 'b'].map((id) => ({ id, lanes: ['port'] }));
  const toy = new Toy(steps, { onFailure: 'hold' });
  toy.mishapFor = failing('a');
  const statuses = () => toy.view.progress.map(({ status }) => status);

  expect(toy.run().approve().run().view.state).toBe('needs-attention');
  expect(writes(toy)).toEqual(['a']);
  expect(toy.state.runs[toy.state.plan!.steps[1]!.id]?.status).toBe('ready');
  expect(statuses()).toEqual(['failed', 'pending']);

  toy.command({ type: 'resolve', resolution: 'abandon' }).run();
  expect([toy.view.state, ...statuses()]).toEqual(['abandoned', 'failed', 'pending']);
});
