/**
 * The oidc-provider package on loopback, for the code flow. It prints its issuer. Its login page
 * has a link for each person, since the package's own loads a font from the internet.
 */
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { URL } from 'node:url';
import Provider from 'oidc-provider';

const { people, client } = JSON.parse(process.argv[2]);
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });

const server = createServer().listen(0, '127.0.0.1');
await once(server, 'listening');
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  jwks: { keys: [privateKey.export({ format: 'jwk' })] },
  clients: [{ ...client, id_token_signed_response_alg: 'ES256' }],
  cookies: { keys: ['test'] },
  claims: { openid: ['sub'], profile: ['groups'], email: ['email'] },
  features: { devInteractions: { enabled: false } },
  findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
});

async function interact(request, response) {
  const accountId = new URL(request.url, issuer).searchParams.get('as');
  if (accountId === null) {
    const links = [...Object.keys(people), 'nobody'].map(
      (name) => `<p><a href="?as=${name}">${name}</a>`,
    );
    return response.setHeader('content-type', 'text/html').end(links.join(''));
  }
  if (!people[accountId])
    return provider.interactionFinished(request, response, { error: 'access_denied' });
  const grant = new provider.Grant({ accountId, clientId: client.client_id });
  grant.addOIDCScope('openid profile email');
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
server.on('request', (request, response) =>
  request.url.startsWith('/interaction/') ? interact(request, response) : serve(request, response),
);
console.log(issuer);
// It ends with the test that started it.
process.stdin.on('end', () => process.exit()).resume();
