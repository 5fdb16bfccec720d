import type { ChangeRequest } from './request.ts';
import type { Resolution } from './states.ts';

/** Something that a person tells a change. The API vouches for `by`. */
export type Command = { by: string; reason?: string } & (
  | { type: 'approve'; digest: string }
  | { type: 'reject' }
  | { type: 'confirm' }
  | { type: 'cancel' }
  | { type: 'amend'; request: ChangeRequest }
  | { type: 'resolve'; resolution: Resolution }
);
