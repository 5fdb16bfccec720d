export { change } from './change.ts';
export { locks } from './locks/workflow.ts';
export { inspect, inventory, previewPlan } from './reads.ts';
