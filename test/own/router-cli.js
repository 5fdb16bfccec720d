// A stand-in for a user's SSH script: `router-cli.js PEER KEY [VALUE]` reads or sets one setting.
import { request } from 'node:http';

const [peer, key, value] = process.argv.slice(2);
const EXITS = { 401: 77, 409: 75, 429: 75, 500: 255 };

const options = {
  method: value === undefined ? 'GET' : 'PATCH',
  headers: { authorization: process.env.ROUTER_AUTH },
};
const typed = key === 'shutdown' || key === 'vlan' ? JSON.parse(value ?? 'null') : value;

request(`${process.env.ROUTER_URL}/peers/${encodeURIComponent(peer)}`, options, async (reply) => {
  const text = (await reply.toArray()).join('');
  if (reply.statusCode >= 400) {
    process.stderr.write(text);
    process.exitCode = EXITS[reply.statusCode] ?? 1;
  } else if (value === undefined) {
    process.stdout.write(`${JSON.parse(text)[key]}\n`);
  }
})
  .on('error', () => (process.exitCode = 255))
  .end(value && JSON.stringify({ [key]: typed }));
