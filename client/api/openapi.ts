import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import {
  createJsonSchemaTransform,
  createJsonSchemaTransformObject,
} from 'fastify-type-provider-zod';
import { z } from 'zod';
import { changeSchema, changeSummarySchema } from '../../model/change.ts';
import { inventorySchema } from '../../model/inventory.ts';
import { planSchema } from '../../model/plan.ts';
import { requestSchema } from '../../model/request.ts';
import { errorBodySchema } from './errors.ts';

/** Serves /openapi.json, which describes the routes that are added after this. */
export async function addOpenApi(app: FastifyInstance): Promise<void> {
  const schemaRegistry = z
    .registry<{ id?: string }>()
    .add(requestSchema, { id: 'ChangeRequest' })
    .add(changeSchema, { id: 'Change' })
    .add(changeSummarySchema, { id: 'ChangeSummary' })
    .add(planSchema, { id: 'Plan' })
    .add(inventorySchema, { id: 'Inventory' })
    .add(errorBodySchema, { id: 'Error' });

  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'netsaga',
        description: 'Carries out network changes whose order matters.',
        version: '1',
      },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform: createJsonSchemaTransform({ schemaRegistry }),
    transformObject: createJsonSchemaTransformObject({ schemaRegistry }),
  });
  app.get('/openapi.json', { schema: { hide: true }, config: { public: true } }, () =>
    app.swagger(),
  );
}
