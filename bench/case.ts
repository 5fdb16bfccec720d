import { readdir } from 'node:fs/promises';
import type { ChangeInput } from '../client/sdk/index.ts';
import type { Config } from '../model/config.ts';
import type { Simulator, SimulatorOptions } from '../simulator/index.ts';

/** One job, done by netsaga and by a plain script, each on a simulator of its own. */
export interface Case {
  description: string;
  simulator: SimulatorOptions;
  request: ChangeInput;
  /** Logs in and reads what planning would, untimed. Resolves with the work that is timed. */
  prepareScript: (accounts: Config['accounts']) => Promise<() => Promise<void>>;
  /** What is wrong with the simulator's state, once the job should be done. */
  problemsIn: (simulator: Simulator) => string[];
  /** netsaga's time over the script's. */
  maxRatio: number;
  /** All of netsaga's vendor requests, planning included. */
  maxRequests: number;
}

const FOLDER = new URL('cases/', import.meta.url);

/** Each file in cases/ is one case, and exports it as `benchCase`. */
export async function caseNames(): Promise<string[]> {
  const files = await readdir(FOLDER);
  return files.flatMap((file) => /^(.+)\.js$/.exec(file)?.[1] ?? []).sort();
}

export async function loadCase(name: string): Promise<Case> {
  const module = (await import(new URL(`${name}.js`, FOLDER).href)) as { benchCase: Case };
  return module.benchCase;
}
