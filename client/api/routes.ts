import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { changeSchema, changeSummarySchema } from '../../model/change.ts';
import { inventorySchema } from '../../model/inventory.ts';
import { planSchema } from '../../model/plan.ts';
import { changeIdSchema, requestSchema } from '../../model/request.ts';
import { RESOLUTIONS, STATES } from '../../model/states.ts';
import { sendCommand } from './command.ts';
import { errorBodySchema } from './errors.ts';
import { previewPlan, readInventory } from './preview.ts';
import { listChanges, readChange } from './read.ts';
import { submitChange } from './submit.ts';
import type { Backend } from './temporal.ts';

const params = z.object({ id: changeIdSchema });
const reason = z.string().max(2000).optional().describe("Why, for the change's timeline");
const errors = { default: errorBodySchema };
const response = { 200: changeSchema, ...errors };

const EXAMPLE = {
  title: 'Upgrade the Sydney edge to 10G',
  operations: [{ kind: 'megaport.replace-port', port: 'syd-edge-1', speed: '10G' }],
};

const PLAIN_COMMANDS = [
  ['reject', 'Reject a change that awaits approval'],
  ['confirm', 'Let a change go past its point of no return'],
  ['cancel', 'Cancel a change, undoing whatever it has written'],
] as const;

export function addRoutes(instance: FastifyInstance, backend: Backend): void {
  const app = instance.withTypeProvider<ZodTypeProvider>();

  app.post(
    '/v1/changes',
    {
      schema: {
        operationId: 'submit',
        summary: 'Start a change, and answer once it is planned',
        description:
          'The same id with the same request is the same change (200), even after it has ended. ' +
          'If planning takes more than 20 seconds, the answer has the state `planning`.',
        body: z
          .strictObject({
            id: changeIdSchema
              .optional()
              .describe('Makes it safe to send again. Generated if absent'),
            request: requestSchema,
          })
          .meta({ examples: [{ id: 'CHG0031207', request: EXAMPLE }] }),
        response: { ...response, 201: changeSchema },
      },
    },
    async ({ body, caller }, reply) => {
      const { change, isNew } = await submitChange(backend, { ...body, by: caller });
      return reply.code(isNew ? 201 : 200).send(change);
    },
  );

  app.get(
    '/v1/changes',
    {
      schema: {
        operationId: 'list',
        summary: 'List changes: open ones first, then the most recently ended',
        querystring: z.strictObject({
          state: z.enum(STATES).optional(),
          limit: z.coerce.number().int().min(1).max(1000).default(50),
          pageToken: z.string().optional().describe("The previous page's nextPageToken"),
        }),
        response: {
          200: z.object({
            changes: z.array(changeSummarySchema),
            nextPageToken: z.string().optional(),
          }),
          ...errors,
        },
      },
    },
    ({ query }) => listChanges(backend, query),
  );

  app.get(
    '/v1/changes/:id',
    { schema: { operationId: 'show', summary: 'Read a change', params, response } },
    ({ params: { id } }) => readChange(backend, id),
  );

  app.post(
    '/v1/changes/:id/approve',
    {
      schema: {
        operationId: 'approve',
        summary: 'Approve the plan that has this digest',
        params,
        body: z.strictObject({
          digest: z.string().min(1).max(200).describe('The digest of the plan that you read'),
          reason,
        }),
        response,
      },
    },
    ({ params: { id }, body, caller }) =>
      sendCommand(backend, id, { type: 'approve', ...body, by: caller }),
  );

  for (const [type, summary] of PLAIN_COMMANDS) {
    const body = z.strictObject({ reason }).nullish();
    app.post(
      `/v1/changes/:id/${type}`,
      { schema: { operationId: type, summary, params, body, response } },
      (call) => sendCommand(backend, call.params.id, { type, ...call.body, by: call.caller }),
    );
  }

  app.post(
    '/v1/changes/:id/resolve',
    {
      schema: {
        operationId: 'resolve',
        summary: 'Take one of the ways out of needs-attention',
        params,
        body: z.strictObject({ resolution: z.enum(RESOLUTIONS), reason }),
        response,
      },
    },
    ({ params: { id }, body, caller }) =>
      sendCommand(backend, id, { type: 'resolve', ...body, by: caller }),
  );

  app.post(
    '/v1/changes/:id/amend',
    {
      schema: {
        operationId: 'amend',
        summary: 'Replace the request of a change that has written nothing',
        description: 'A request whose plan has blockers is refused, and the change is untouched.',
        params,
        body: z.strictObject({ request: requestSchema, reason }),
        response,
      },
    },
    ({ params: { id }, body, caller }) =>
      sendCommand(backend, id, { type: 'amend', ...body, by: caller }),
  );

  app.post(
    '/v1/plans',
    {
      schema: {
        operationId: 'plan',
        summary: 'Plan a request against the live network, and change nothing',
        body: z.strictObject({ request: requestSchema }),
        response: { 200: planSchema, ...errors },
      },
    },
    ({ body }) => previewPlan(backend, body.request),
  );

  app.get(
    '/v1/inventory',
    {
      schema: {
        operationId: 'inventory',
        summary: 'List what the accounts hold, by the names that a change uses',
        querystring: z.strictObject({
          account: z.string().min(1).max(255).optional().describe('By default, every account'),
        }),
        response: { 200: inventorySchema, ...errors },
      },
    },
    ({ query }) => readInventory(backend, query.account),
  );
}
