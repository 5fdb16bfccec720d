import { existsSync } from 'node:fs';
import { connect, externalTarget } from '../../../worker/connection.ts';
import { createLogger } from '../../../worker/log.ts';
import { prepareNamespace } from '../../../worker/namespace.ts';
import { runProcess, untilStopped } from '../../../worker/process.ts';
import { startApi } from '../../api/server.ts';
import { givenToken } from '../../api/token.ts';
import { configFile, loadConfig } from '../config.ts';
import { EXIT, UserError } from '../errors.ts';
import { setting } from '../home.ts';
import { print } from '../output.ts';
import { bold } from '../text.ts';

export async function serve({
  port,
  host,
}: { port?: number; host?: string } = {}): Promise<number> {
  // The API holds no accounts, so the environment alone can configure it.
  const hasConfig = setting('NETSAGA_CONFIG') !== undefined || existsSync(configFile());
  const config = hasConfig ? await loadConfig({ withoutAccounts: true }) : {};
  const token = givenToken(config);
  if (token === undefined) {
    throw new UserError(
      'The API needs a token: set NETSAGA_TOKEN, or api.token in the config, to a long random value.',
      EXIT.invalid,
    );
  }
  const target = externalTarget(config);
  const logger = createLogger();

  await runProcess(async (lifetime, stopping) => {
    const client = await connect(target);
    lifetime.add(client.connection);
    await prepareNamespace(client);
    const { url } = lifetime.add(
      await startApi({ client, taskQueue: target.taskQueue, token, logger, host, port }),
    );
    print([['The API is up at ', bold(url)]]);
    await untilStopped(lifetime, stopping);
  });
  return EXIT.success;
}
