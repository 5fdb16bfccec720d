import { afterAll, beforeAll, expect } from '@jest/globals';
import { ONE_OF_EACH, startStack, type Stack } from '../support/index.ts';
import type { Story } from './browser.test.ts';
import { PHONE } from './tab.ts';
import { byHand } from './world.ts';

export function deskStories(story: Story): void {
  let stack: Stack;
  beforeAll(async () => {
    stack = await startStack({
      settleMs: 60,
      freshNamespace: true,
      config: { users: ONE_OF_EACH },
    });
  });
  afterAll(() => stack.close());

  story(
    'lists what needs me, keeps its filters in the URL, and outlives an outage',
    async (tab) => {
      const { page } = tab;
      const requester = stack.as('requester');
      await requester.submit(byHand('Patch rack one'), { id: 'one' });
      await tab.visit(stack, 'approver', '/');
      await tab.sees('Patch rack one', tab.card('Needs you'));
      await page.getByLabel('Search changes').fill('rack two');
      await tab.sees('No change matches');
      expect(page.url()).toBe(`${stack.url}/?q=rack+two`);
      await page.reload();
      await tab.sees('No change matches');

      await page.context().setOffline(true);
      await tab.sees('Not live.');
      await requester.submit(byHand('Patch rack two'), { id: 'two' });
      await page.context().setOffline(false);
      await tab.sees('Patch rack two', tab.card('Needs you'));
      await page.getByText('Not live.').waitFor({ state: 'detached' });
      await stack.netsaga.cancel('two');
      await tab.sees('Patch rack two', tab.card('Finished'));
      await tab.expectAccessible();
    },
  );

  story(
    'finds a mistake by its line, previews an example, submits it and amends it',
    async (tab) => {
      const { page } = tab;
      await tab.visit(stack, 'requester', '/new');
      const lines = [
        '\ufefftitle: Upgrade',
        'operations:',
        '  - kind: megaport.replace-port',
        '    port: syd-edge-1',
        '    speed: fast',
      ];
      const file = {
        name: 'change.yaml',
        mimeType: 'text/yaml',
        buffer: Buffer.from(lines.join('\r\n')),
      };
      await page.locator('[type=file]').setInputFiles(file);
      await tab.button(/^Line 5: Expected a speed/).click();
      expect(await page.evaluate('String(getSelection())')).toBe('fast');
      expect(await tab.button('Submit').isDisabled()).toBe(true);

      await page
        .getByLabel('Start from an example')
        .selectOption({ label: 'Upgrade the Sydney edge to 10G' });
      await tab.button('Preview the plan').click();
      await tab.sees(/Move VXC syd-aws-prod/, tab.card('Plan'));
      await tab.expectAccessible();
      await page.getByLabel('Change id').fill('from-the-ui');
      await tab.button('Submit').click();
      await tab.sees('This needs the approver role, which you do not have.');

      await tab.button('Actions').click();
      await tab.button('Amend').click();
      const source = page.getByLabel('Change file, in YAML');
      await source.fill((await source.inputValue()).replace('edge to 10G', 'edge tonight'));
      await tab.button('Amend the change').click();
      await tab.seesState('Awaiting approval');
      expect(await stack.netsaga.get('from-the-ui')).toMatchObject({
        title: 'Upgrade the Sydney edge tonight',
        submittedBy: 'requester',
      });
      expect(stack.simulator.megaport.portsBought).toBe(0);
    },
    { colorScheme: 'dark' },
  );

  story(
    'orders a freeze, shows who holds locks, and lifts it',
    async (tab) => {
      await tab.visit(stack, 'admin', '/locks');
      await tab.act('Freeze every change', { Reason: 'Storm' });
      expect((await stack.netsaga.locks()).freeze).toMatchObject({ by: 'admin', reason: 'Storm' });
      const { plan } = await stack.as('requester').submit(byHand('Held'), { id: 'held' });
      await stack.netsaga.approve('held', { digest: plan!.digest });
      await tab.sees('held', tab.card('Locks').getByRole('link'));
      await tab.expectAccessible();
      await stack.until('held', 'frozen');
      await tab.act('Lift the freeze');
      await stack.until('held', 'awaiting-acknowledgement');
    },
    { viewport: PHONE.viewport },
  );
}
