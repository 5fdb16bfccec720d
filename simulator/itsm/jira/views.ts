import { movesFrom, RESOLUTIONS, RESOLVING, STATUSES, type Issue } from './site.ts';

const SITE_OFFSET_MS = 10 * 3_600_000;

/** In the site's zone, with no colon in the offset. */
function jiraTime(time: number): string {
  return new Date(time + SITE_OFFSET_MS).toISOString().replace('Z', '+1000');
}

export function userView(name: string): object {
  const emailAddress = name.includes('@') ? name : `${name}@example.com`;
  return { accountId: `712020:${name}`, emailAddress, displayName: name };
}

export function issueView(issue: Issue, wanted?: string[]): object {
  const fields = Object.entries({
    description: null,
    ...issue.fields,
    status: { id: String(10_000 + STATUSES.indexOf(issue.status)), name: issue.status },
    resolution: issue.resolution ? { name: issue.resolution } : null,
    reporter: userView(issue.reporter),
    updated: jiraTime(issue.updated),
  });
  const shown = fields.filter(([name]) => wanted?.includes(name) ?? true);
  return { id: issue.id, key: issue.key, fields: Object.fromEntries(shown) };
}

export function commentView({ by, at, body, isInternal }: Issue['comments'][number]): object {
  return { author: userView(by), created: jiraTime(at), body, jsdPublic: !isInternal };
}

export function approvalView(
  { decision, by, at }: Issue['approvals'][number],
  index: number,
): object {
  return {
    id: String(index + 1),
    finalDecision: decision,
    approvers: [
      { approver: userView('bystander'), approverDecision: 'pending' },
      ...(by ? [{ approver: userView(by), approverDecision: decision }] : []),
    ],
    ...(at && { completedDate: { jira: jiraTime(at), epochMillis: at } }),
  };
}

export function transitionViews(issue: Issue, withFields: boolean): object[] {
  const resolution = { required: true, allowedValues: RESOLUTIONS.map((name) => ({ name })) };
  return movesFrom(issue.status).map((name) => ({
    id: String(STATUSES.indexOf(name)),
    name: `Move to ${name}`,
    to: { name },
    ...(withFields && { fields: RESOLVING.includes(name) ? { resolution } : {} }),
  }));
}
