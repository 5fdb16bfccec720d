export { NetsagaError } from './error.ts';
export type { ErrorCode, Issue } from './error.ts';
export type { ChangeInput, OperationInput } from './input.ts';
export { Netsaga } from './netsaga.ts';
export type { ChangePage, Decision, ListOptions, NetsagaOptions } from './netsaga.ts';
export type { WatchOptions } from './poll.ts';

export type { Attention, Change, ChangeSummary, Entry, Progress } from '../../model/change.ts';
export type { Inventory, Resource } from '../../model/inventory.ts';
export type { Phase } from '../../model/phase.ts';
export type { Blocker, Difference, Note, Plan } from '../../model/plan.ts';
export type { Operation } from '../../model/providers/index.ts';
export type { ChangeRequest } from '../../model/request.ts';
export { FINAL_STATES, isFinal, RESOLUTIONS, STATES } from '../../model/states.ts';
export type { FinalState, Resolution, State } from '../../model/states.ts';
export type { Cost, Need, Price, Step } from '../../model/step.ts';
