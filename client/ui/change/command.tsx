import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Change } from '../../../model/change.ts';
import { changePath } from '../data/api.ts';
import { postChange } from '../data/queries.ts';
import { useSession } from '../data/session.ts';
import { hasWritten } from '../logic/items.ts';
import { obstacleTo } from '../logic/permission.ts';
import { valueOf } from '../parts/controls.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { pageOf } from '../parts/text.tsx';
import { windowIn } from './fields.tsx';
import { questionOf, type Ask } from './questions.tsx';

interface Props {
  ask: Ask;
  /** The change as it was when the dialog opened. What is asked, and sent, is about this. */
  seen: Change;
  change: Change;
  onClose: () => void;
}

export function CommandDialog({ ask, seen, change, onClose }: Props): ReactNode {
  const { caller } = useSession();
  const [, navigate] = useLocation();
  const { verb, resolution, step, failed } = ask;
  const sending = useMutation({
    mutationFn: (form: FormData) =>
      postChange(changePath(seen.id, verb), {
        ...{ resolution, step, failed },
        digest: verb === 'approve' ? seen.plan?.digest : undefined,
        reason: valueOf(form, 'reason'),
        ticket: valueOf(form, 'ticket'),
        to: valueOf(form, 'to'),
        window: windowIn(form),
      }),
    onSuccess: ({ id }) => {
      onClose();
      if (id !== seen.id) navigate(pageOf(id));
    },
  });
  return (
    <Dialog
      {...questionOf(ask, seen)}
      obstacle={overtaking(ask, seen, change) ?? obstacleTo(verb, change, caller)}
      sending={sending}
      onSubmit={sending.mutate}
      onClose={onClose}
    />
  );
}

/** An answer to one question must not be taken for the answer to the next. */
function overtaking({ verb, step }: Ask, seen: Change, now: Change): string | undefined {
  const differs = (part: (change: Change) => unknown): boolean =>
    JSON.stringify(part(seen)) !== JSON.stringify(part(now));
  if (['approve', 'reject', 'confirm'].includes(verb) && differs(({ plan }) => plan?.digest)) {
    return 'The plan has changed since you opened this. Close it, and read the new plan.';
  }
  const hasMovedOn =
    (verb === 'cancel' && differs(hasWritten)) ||
    (verb === 'resolve' && differs(({ attention }) => attention)) ||
    (verb === 'acknowledge' &&
      differs(({ progress }) => progress.find((each) => each.step === step)));
  return hasMovedOn
    ? 'The change has moved on since you opened this. Close it, and look again.'
    : undefined;
}
