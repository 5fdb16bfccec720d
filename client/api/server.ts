import type { AddressInfo } from 'node:net';
import type { Client } from '@temporalio/client';
import { fastify, type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import { serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { MAX_DOCUMENT_BYTES } from '../../model/limits.ts';
import { codeOf, messageOf, ServerError } from '../../worker/errors.ts';
import { authenticate } from './auth.ts';
import { ApiError, errorBodySchema } from './errors.ts';
import { sendFailure } from './failures.ts';
import { addOpenApi } from './openapi.ts';
import { addRoutes } from './routes.ts';
import { checkHealth, type Backend } from './temporal.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** Who is calling, as a change's timeline names them. */
    caller: string;
  }
  interface FastifyContextConfig {
    /** Served without a token. */
    public?: boolean;
  }
}

export const DEFAULT_PORT = 7240;
const DEFAULT_PATIENCE_MS = 9000;

export interface ApiSettings {
  client: Client;
  taskQueue: string;
  token: string;
  logger: FastifyBaseLogger;
  host?: string;
  /** 0 takes any free port. */
  port?: number;
  patienceMs?: number;
}

export interface RunningApi {
  url: string;
  close(): Promise<void>;
}

export async function startApi(settings: ApiSettings): Promise<RunningApi> {
  const { host = '127.0.0.1', port = DEFAULT_PORT } = settings;
  const app = await createApp(settings);
  try {
    await app.listen({ host, port });
  } catch (cause) {
    await app.close();
    throw new ServerError(
      codeOf(cause) === 'EADDRINUSE'
        ? `Port ${port} is in use: stop whatever is using it, or choose another with --port.`
        : `Cannot listen on ${host}, port ${port} (${messageOf(cause)}): choose another address.`,
      { cause },
    );
  }
  const bound = app.server.address() as AddressInfo;
  const url = `http://${host.includes(':') ? `[${host}]` : host}:${bound.port}`;
  return { url, close: () => app.close() };
}

async function createApp(settings: ApiSettings): Promise<FastifyInstance> {
  const { client, taskQueue, token, logger, patienceMs = DEFAULT_PATIENCE_MS } = settings;
  const backend: Backend = { client, taskQueue, patienceMs };
  const app = fastify({
    // Fastify's own news is a line for each request, and `watch` makes several a second.
    loggerInstance: logger.child({}, { level: logger.level === 'info' ? 'warn' : logger.level }),
    bodyLimit: MAX_DOCUMENT_BYTES,
    routerOptions: { maxParamLength: 1000 },
    // A plan may take minutes, and must not hold up a shutdown.
    forceCloseConnections: true,
    frameworkErrors: sendFailure,
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendFailure);
  app.setNotFoundHandler(() => {
    throw new ApiError('not-found', 'There is no such route: /openapi.json lists them.');
  });

  app.decorateRequest('caller', '');
  app.addHook('onRequest', (request, _reply, done) => {
    if (!request.routeOptions.config.public) {
      request.caller = authenticate(request.headers.authorization, token);
    }
    done();
  });
  app.addHook('onResponse', ({ method, url, caller }, { statusCode }, done) => {
    const [path] = url.split('?');
    if (method !== 'GET') logger.info({ method, path, caller, status: statusCode }, 'Request');
    done();
  });

  await addOpenApi(app);
  app.get(
    '/healthz',
    {
      config: { public: true },
      schema: {
        operationId: 'health',
        summary: 'Answer 200 once a change can be taken',
        security: [],
        response: { 200: z.object({ status: z.literal('ok') }), default: errorBodySchema },
      },
    },
    async () => {
      await checkHealth(backend);
      return { status: 'ok' };
    },
  );
  addRoutes(app, backend);
  return app;
}
