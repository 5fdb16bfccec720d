import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findTemporal } from '../../worker/embedded/executable.ts';
import { startEmbeddedTemporal } from '../../worker/embedded/server.ts';

declare global {
  var stopTestTemporal: (() => Promise<void>) | undefined;
}

/** One real Temporal server for the whole run. Tests find it through the environment. */
export default async function setUp(): Promise<void> {
  const executable = await findTemporal({ announce: (sentence) => console.error(sentence) });
  const folder = await mkdtemp(join(tmpdir(), 'netsaga-test-'));
  const server = await startEmbeddedTemporal({ executable, folder });
  process.env.NETSAGA_TEMPORAL = executable;
  process.env.NETSAGA_TEST_TEMPORAL_ADDRESS = server.address;
  globalThis.stopTestTemporal = async () => {
    await server.close();
    await rm(folder, { recursive: true, force: true });
  };
}
