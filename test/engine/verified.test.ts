import { describe, expect, it } from '@jest/globals';
import { cancel, failing, move, window, writes } from './steps.ts';
import { Toy } from './toy.ts';

const DAY_MS = 86_400_000;
const resolve = (toy: Toy, resolution: string) =>
  toy.command({ type: 'resolve', resolution }).run();

function aDayLater(settings: object = { window: window('00:00', '01:00') }) {
  const toy = new Toy([move('a'), move('b'), cancel], settings).approve().run();
  toy.now += DAY_MS;
  return toy;
}

describe('a verified cutover', () => {
  it.each([{}, undefined])(
    'is not reversed when a retry finds a service still down (%j)',
    (settings) => {
      const toy = aDayLater(settings);
      toy.problems.set('a after', ['It is down.']);
      toy.command({ type: 'confirm' }).run();
      expect([resolve(toy, 'retry').view.state, writes(toy)]).toEqual([
        'needs-attention',
        ['a', 'b'],
      ]);
      toy.problems.clear();
      expect(resolve(toy, 'retry').command({ type: 'confirm' }).run().view.state).toBe('completed');
    },
  );

  it('is not reversed outside its window when an addition is rejected', () => {
    const toy = aDayLater();
    toy.steps = [move('a'), move('b'), move('late'), cancel];
    toy.command({ type: 'confirm' }).run().command({ type: 'reject' }).run();
    expect([toy.view.state, writes(toy)]).toEqual(['needs-attention', ['a', 'b']]);
  });

  it('is not added to outside its window', () => {
    const toy = aDayLater();
    toy.steps = [move('a'), move('b'), move('late'), cancel];
    toy.command({ type: 'confirm' }).approve().run();
    expect([toy.view.state, writes(toy)]).toEqual(['awaiting-reschedule', ['a', 'b']]);
  });

  it('lets go of a service that a person has retired, and finishes', () => {
    const toy = aDayLater();
    toy.facts.set('a', 'else');
    toy.steps = [move('b'), cancel];
    toy.command({ type: 'confirm' }).run();
    expect(resolve(toy, 'retry').view.state).toBe('needs-attention');
    expect(resolve(toy, 'fixed').view.difference?.removed).toEqual(['a']);
    toy.approve().run().command({ type: 'confirm' }).run();
    expect([toy.view.state, writes(toy)]).toEqual(['completed', ['a', 'b', 'cancel']]);
  });

  it('is read again before a retry of an irreversible step, past the point of no return too', () => {
    const second = { ...cancel, id: 'second', needs: ['cancel'] };
    const toy = new Toy([move('a'), cancel, second], { soak: '0s' });
    toy.mishapFor = failing('second');
    toy.approve().run().mishapFor = () => undefined;
    toy.problems.set('a after', ['It is down.']);
    expect([resolve(toy, 'retry').view.state, toy.valueOf('second')]).toEqual([
      'needs-attention',
      'before',
    ]);
    toy.problems.clear();
    expect(resolve(toy, 'retry').view.state).toBe('completed');
  });
});
