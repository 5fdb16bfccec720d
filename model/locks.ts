export const LOCKS_WANTED_SIGNAL = 'locksWanted';
export const LOCKS_ANSWERED_SIGNAL = 'locksAnswered';

/** All the locks that a change wants from now on. None releases what it holds. */
export interface LockRequest {
  change: string;
  /** Rises with each request from one change, so that an answer can be matched to it. */
  serial: number;
  keys: string[];
  /** How long a write may still land after the change's workflow is terminated. */
  lingerMs: number;
}

export interface LockAnswer {
  serial: number;
  /** The changes in the way. None means that the locks are granted. */
  behind: string[];
}

/** Changes that share workers share vendor accounts, and so locks. */
export function lockWorkflowId(taskQueue: string): string {
  return `locks/${taskQueue}`;
}
