import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { Change } from '../../../model/change.ts';
import { changePath } from '../data/api.ts';
import { postChange, reread } from '../data/queries.ts';
import { useSession } from '../data/session.ts';
import { canBeOvertaken, overtaking } from '../logic/overtaking.ts';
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
    mutationFn: async (form: FormData) => {
      // The page may be behind, and the server binds only an approval, and only to its digest.
      const news = canBeOvertaken(verb) && overtaking(ask, seen, await reread(seen.id));
      if (news) throw new Error(news);
      return postChange(changePath(seen.id, verb), {
        ...{ resolution, step, failed },
        digest: verb === 'approve' ? seen.plan?.digest : undefined,
        reason: valueOf(form, 'reason'),
        ticket: valueOf(form, 'ticket'),
        to: valueOf(form, 'to'),
        window: windowIn(form),
      });
    },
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
