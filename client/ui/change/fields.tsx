/** The fields that some commands need beside a comment. */
import type { ReactNode } from 'react';
import type { Change } from '../../../model/change.ts';
import { useLocks } from '../data/queries.ts';
import { viewerZone } from '../logic/words.ts';
import { Field, valueOf } from '../parts/controls.tsx';

interface WindowProps {
  /** Whose window to start from. */
  request?: Change['request'];
  isRequired?: boolean;
}

export function WindowFields({ request, isRequired }: WindowProps): ReactNode {
  // A time that was given with an offset would be misread in any named zone.
  const window = request?.window?.timezone ? request.window : undefined;
  const local = (time = ''): string =>
    /^[\dT:-]{16}(:\d\d)?$/.test(time) ? time.slice(0, 16) : '';
  const zone = window?.timezone ?? viewerZone();
  const optional = isRequired ? '' : ' (optional)';
  return (
    <>
      <div className="pair">
        <Field label={`Window opens${optional}`}>
          <input
            type="datetime-local"
            name="start"
            required={isRequired}
            defaultValue={local(window?.start)}
          />
        </Field>
        <Field label={`Window closes${optional}`}>
          <input
            type="datetime-local"
            name="end"
            required={isRequired}
            defaultValue={local(window?.end)}
          />
        </Field>
      </div>
      <Field label="Time zone">
        <select name="timezone" defaultValue={zone}>
          {[...new Set([zone, 'UTC', ...Intl.supportedValuesOf('timeZone')])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
    </>
  );
}

export function windowIn(form: FormData): object | undefined {
  const [start, end, timezone] = ['start', 'end', 'timezone'].map((name) => valueOf(form, name));
  return (start ?? end) ? { start, end, timezone } : undefined;
}

export function Successor({ id }: { id: string }): ReactNode {
  const waiting = useLocks(2000).data?.claims.filter(({ behind }) => behind.includes(id)) ?? [];
  return (
    <Field label="Hand them to">
      <select name="to" required>
        {waiting.length === 0 && <option value="">No change is waiting behind this one</option>}
        {waiting.map(({ change }) => (
          <option key={change}>{change}</option>
        ))}
      </select>
    </Field>
  );
}
