export { change } from './change.ts';
export { locks } from './locks/workflow.ts';
export { inventory, previewPlan } from './reads.ts';
