import { expect, test } from '@jest/globals';
import type { Exchange } from './recorder.ts';
import { Specification } from './specification.ts';

const cable = { $ref: '#/components/schemas/Cable' };
const content = { 'application/json': { schema: cable } };
const document = {
  servers: [{ url: 'https://vendor.example/v1' }],
  paths: {
    '/cables/{id}': {
      parameters: [{ name: 'id', in: 'path', schema: { type: 'string', format: 'uuid' } }],
      put: {
        parameters: [{ name: 'force', in: 'query', required: true, schema: { type: 'boolean' } }],
        requestBody: { required: true, content },
        responses: { 200: { content } },
      },
    },
  },
  components: {
    schemas: {
      Named: { type: 'object', properties: { name: { type: 'string', nullable: true } } },
      Cable: {
        allOf: [
          { $ref: '#/components/schemas/Named' },
          { properties: { metres: { type: 'integer' }, spare: cable, notes: { type: 'object' } } },
        ],
      },
    },
  },
};

const path = '/v1/cables/00000000-0000-4000-8000-000000000000';
const json = (body: object) => ({ contentType: 'application/json', text: JSON.stringify(body) });
const good: Exchange = {
  method: 'PUT',
  url: `${path}?force=true`,
  request: json({ name: null, metres: 2, notes: { any: 'thing' } }),
  status: 200,
  reply: json({ name: 'uplink', spare: { metres: 3 } }),
};
const specification = new Specification(document);

test('passes an exchange that keeps to the document', () => {
  expect(specification.problemsIn(good)).toEqual([]);
});

test.each<[Partial<Exchange>, string]>([
  [{ method: 'POST' }, 'is not in the specification'],
  [{ url: '/v1/cables/7?force=true' }, 'parameter id must match format "uuid"'],
  [{ url: path }, 'parameter force is missing'],
  [{ url: `${path}?force=yes` }, 'parameter force must be boolean'],
  [{ url: `${path}?force=true&dry=1` }, 'parameter dry is not declared'],
  [{ request: { text: '' } }, 'request has no body'],
  [{ request: { text: '{}' } }, 'request has a body (untyped) that is not declared'],
  [{ request: json({ metres: '2' }) }, 'request/metres must be integer'],
  [
    { reply: json({ spare: { meters: 3 } }) },
    'reply/spare must NOT have unevaluated properties meters',
  ],
  [{ reply: json({ metres: null }) }, 'reply/metres must be integer'],
  [{ status: 201 }, 'status 201 is not declared'],
])('fails %j', (mistake, problem) => {
  expect(specification.problemsIn({ ...good, ...mistake }).join('\n')).toContain(problem);
});

test('allows the nulls that a vendor is known to send', () => {
  const lenient = new Specification(document, { nullable: ['Cable.metres'] });
  expect(lenient.problemsIn({ ...good, reply: json({ metres: null }) })).toEqual([]);
});
