export { runCli, spawnCli, type CliOptions, type CliProcess, type CliResult } from './cli.ts';
export { createSite, type Site, type Up } from './site.ts';
export { startStack, type AccountOverrides, type Stack, type StackOptions } from './stack.ts';
export { createNamespace, temporalAddress, workflowCode } from './temporal.ts';
export { eventually, type Goal } from './until.ts';
