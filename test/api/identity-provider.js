/**
 * The oidc-provider package on loopback, which prints its issuer. It has a process of its own since
 * Jest cannot load it. Each client stands for a person, and is issued JWT access tokens.
 */
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

const people = JSON.parse(process.argv[2]);
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  jwks: { keys: [{ ...privateKey.export({ format: 'jwk' }), kid: 'only' }] },
  clients: Object.keys(people).map((name) => ({
    client_id: name,
    client_secret: 'secret',
    token_endpoint_auth_method: 'client_secret_post',
    id_token_signed_response_alg: 'ES256',
    grant_types: ['client_credentials'],
    response_types: [],
    redirect_uris: [],
  })),
  ttl: { ClientCredentials: 600 },
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: {
      getResourceServerInfo: (_context, audience) => ({
        audience,
        scope: '',
        accessTokenFormat: 'jwt',
        jwt: { sign: { alg: 'ES256' } },
      }),
    },
  },
  formats: {
    customizers: {
      jwt(_context, token, jwt) {
        Object.assign(jwt.payload, people[token.clientId]);
      },
    },
  },
});
server.on('request', provider.callback());
console.log(issuer);
// It ends with the test that started it.
process.stdin.on('end', () => process.exit()).resume();
