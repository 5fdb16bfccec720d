import { CircleCheck, CircleDashed } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { count } from '../../../model/format.ts';
import type { Change, Entry } from '../../../model/change.ts';
import type { Plan } from '../../../model/plan.ts';
import { isFinal } from '../../../model/states.ts';
import { formatMoment } from '../logic/words.ts';
import { Card } from '../parts/boxes.tsx';
import { Glyph } from '../parts/states.tsx';
import { Distance, Sentence } from '../parts/text.tsx';

const LATEST = 12;

export function Approvals({ change, plan }: { change: Change; plan: Plan }): ReactNode {
  const { approvals = [] } = change;
  const { approvers = 1, because = [] } = plan.rules ?? {};
  const missing = approvers - approvals.length;
  const rules = because.map((name) => `“${name}”`).join(', ');
  return (
    <Card title="Approvals" note={approvers > 0 && `${approvals.length} of ${approvers}`}>
      <ul className="card-body people">
        {approvals.map(({ by, at, expiresAt }) => (
          <li key={by}>
            <Glyph icon={CircleCheck} tone="good" />
            <p>
              <strong>{by}</strong> approved <Distance to={at} />
              {expiresAt && !isFinal(change.state) && (
                <small>
                  Expires <Distance to={expiresAt} />
                </small>
              )}
            </p>
          </li>
        ))}
        {missing > 0 && (
          <li>
            <Glyph icon={CircleDashed} tone="neutral" />
            <p>
              {isFinal(change.state)
                ? 'This plan was not approved'
                : `Waiting for ${count(missing, 'approver')}`}
            </p>
          </li>
        )}
        {rules && (
          <li className="muted">
            {approvers > 0
              ? `By the policy ${rules}`
              : `None is needed for the standard change ${rules}`}
          </li>
        )}
      </ul>
    </Card>
  );
}

export function Timeline({ entries }: { entries: Entry[] }): ReactNode {
  const [isWhole, showWhole] = useState(false);
  const hidden = isWhole ? 0 : Math.max(0, entries.length - LATEST);
  return (
    <Card title="Timeline" note="Newest first">
      <ol className="card-body timeline">
        {entries
          .map(({ at, text, by, reason }, index) => (
            <li key={index} className={by ? 'by-person' : undefined}>
              <p>
                <Sentence>{text}</Sentence>
              </p>
              {reason && <blockquote>{reason}</blockquote>}
              <small>
                {by && <strong>{by} · </strong>}
                <time dateTime={at}>{formatMoment(at, undefined, true)}</time>
              </small>
            </li>
          ))
          .slice(hidden)
          .reverse()}
      </ol>
      {hidden > 0 && (
        <button
          type="button"
          className="more"
          onClick={() => {
            showWhole(true);
          }}
        >
          Show {hidden} earlier
        </button>
      )}
    </Card>
  );
}
