/** With no webhook to go by: polling, the reading before a phase, policy and notifications. */
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { inboxConfig } from '../../simulator/index.ts';
import { eventually, type Stack } from '../support/index.ts';
import { assessAndApprove, changesOf, headlines, inJira, inServiceNow, itsmWith } from './desk.ts';
import { noted, quiet, reached, readPlan, startDesk, takeSite } from './desk.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startDesk((simulator) => {
    const { servicenow } = itsmWith(simulator, { close: false, trustApprovals: false });
    const { jira } = itsmWith(simulator, { poll: '200ms' });
    const policy = { requireTicket: ['megaport'] };
    return { itsm: { servicenow, jira }, policy, notifications: inboxConfig(simulator.url) };
  });
  stack.simulator.sendWebhooksTo();
});
afterAll(() => stack.close());

/** A change by CLI, on a ServiceNow ticket that nobody polls. */
async function onApprovedTicket(settings: object = {}) {
  const site = takeSite(stack);
  const paper = inServiceNow(stack);
  paper.go('assess');
  const request = { title: 'By CLI', ticket: paper.key, operations: site.moves, ...settings };
  const { id, plan } = await stack.netsaga.submit(request);
  await noted(paper, 'It runs once the ticket is approved, and the plan too');
  await quiet(stack, paper);
  paper.approve();
  return { site, paper, id, approve: () => stack.netsaga.approve(id, { digest: plan!.digest }) };
}

it.concurrent('the reading before cutover finds a cancellation', async () => {
  const { site, paper, id, approve } = await onApprovedTicket();
  paper.go('cancel');
  await approve();
  const { timeline } = await stack.until(id, 'cancelled');
  expect(timeline).toContainEqual(
    expect.objectContaining({ by: 'ServiceNow', reason: `Ticket ${paper.key} is Canceled` }),
  );
  expect(site.writes()).toBe(0);
});

it.concurrent('the reading before cleanup finds a hold', async () => {
  const { site, paper, id, approve } = await onApprovedTicket({ soak: '1h' });
  await approve();
  await noted(paper, 'is soaking');
  await quiet(stack, paper);
  paper.go('hold');
  await stack.netsaga.confirm(id);
  await stack.until(id, 'paused');
  expect(site.moved()).toBe(2);
});

it.concurrent(
  'the ticket is left in Review with its close code, and receivers hear once each',
  async () => {
    const { simulator, netsaga, until } = stack;
    const title = 'Ping <!channel> & [code]<script>[/code]';
    const isOurs = (request: unknown) => JSON.stringify(request).includes('Ping');
    simulator.inject({
      match: (each) => each.vendor === 'inbox' && isOurs(each),
      times: 2,
      fault: 'transient',
    });
    const { paper, id, approve } = await onApprovedTicket({ title, confirmWithin: '1h' });
    await approve();
    await until(id, 'awaiting-confirmation');
    await netsaga.confirm(id);
    await reached(paper, 'Review');
    await quiet(stack, paper);
    expect([paper.path().at(-1), paper.closure()]).toEqual(['Review', 'successful']);
    expect(JSON.stringify(paper.notes())).not.toMatch(/\[\/?code\]/);

    const { slack, hooks } = simulator.inbox;
    await eventually(() => slack.filter(isOurs).length + hooks.filter(isOurs).length >= 6);
    expect(hooks.filter(isOurs).map(({ body }) => body)).toMatchObject([
      { type: 'change.approval-wanted', data: { id, title, ticket: paper.key } },
      { type: 'change.confirmation-wanted' },
      { type: 'change.finished', data: { state: 'completed' } },
    ]);
    expect(slack.filter(isOurs).map(({ text }) => text.split('\n').slice(0, 2))).toEqual(
      ['awaits approval', 'awaits confirmation', 'is completed'].map((words) => [
        `Change ${id} ${words}.`,
        'Ping &lt;!channel&gt; &amp; [code]&lt;script&gt;[/code]',
      ]),
    );
  },
);

it.concurrent('receivers hear of a change that needs attention', async () => {
  const { site, paper, id, approve } = await onApprovedTicket({ onFailure: 'hold' });
  stack.simulator.inject({ match: site.isMove, fault: 'refused' });
  await approve();
  await noted(paper, 'needs attention');
  await eventually(() =>
    stack.simulator.inbox.slack.some(({ text }) => text.includes(`${id} has stopped`)),
  );
  await stack.netsaga.resolve(id, 'retry');
  await reached(paper, 'Review');
  expect(paper.closure()).toBe('successful_issues');
});

it.concurrent('policy refuses a change with no ticket, or with one that no ITSM has', async () => {
  const { moves: operations } = takeSite(stack);
  const problems = [undefined, 'CHG0000404', 'CHG1^ORnumberISNOTEMPTY'].map(async (ticket) => {
    const { blockers } = await stack.netsaga.plan({ title: 'Unticketed', ticket, operations });
    return blockers.map(({ problem }) =>
      problem.replace('Policy requires a ticket for account "megaport", and ', ''),
    );
  });
  expect(await Promise.all(problems)).toEqual([
    ['the change names none.'],
    ['ServiceNow has no ticket CHG0000404.'],
    ['"CHG1^ORnumberISNOTEMPTY" is not a ticket in ServiceNow or Jira.'],
  ]);
  expect(JSON.stringify(stack.simulator.requests)).not.toContain('ISNOTEMPTY');
});

it('polling takes a ticket to closed, with one change and no note twice across a restart', async () => {
  const site = takeSite(stack);
  const [paper, dropped] = [inJira(stack, site.file), inJira(stack, takeSite(stack).file)];
  dropped.go('assess');
  await readPlan(dropped);
  await quiet(stack, dropped);
  await stack.stopWorker();
  dropped.go('cancel');
  await stack.startWorker();
  await assessAndApprove(paper);
  await reached(paper, 'Completed');
  await noted(dropped, 'was cancelled');
  expect([site.moved(), await changesOf(stack, paper)]).toEqual([2, ['completed']]);
  expect([headlines(paper).length, headlines(dropped).length]).toEqual([5, 2]);
});
