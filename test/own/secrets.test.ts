import { expect, test } from '@jest/globals';
import { holdsSecret, quote, withBareForms } from '../../activities/http/replies.ts';

const SECRET = 'k3y/w+th"é&😀.end';

test.each([
  SECRET,
  JSON.stringify(SECRET).slice(1, -1).replace('/', '\\/'),
  encodeURIComponent(SECRET),
  'k3y/w\\u002Bth\\u0022\\u00E9\\u0026\\uD83D\\uDE00.end',
  'k3y&#x2F;w&#43;th&quot;é&amp;😀.end',
])('a secret is recognised when it is echoed as %s', (echo) => {
  expect(quote(`Bad key ${echo}!`, [SECRET])).toBe('Bad key [secret]!');
  expect(holdsSecret(echo, [SECRET])).toBe(true);
  expect(holdsSecret(echo.replace('.', 'x'), [SECRET])).toBe(false);
});

test('a secret that holds another is hidden whole', () => {
  expect(quote('client-1-s3cret', ['client-1', 'client-1-s3cret'])).toBe('[secret]');
});

test.each(['Bearer 0pen/sesame', 'session=0pen/sesame', 'ssh://noc:0pen%2Fsesame@edge-1'])(
  'the secret inside %s is hidden when it stands alone',
  (given) => {
    expect(quote('Bad 0pen/sesame', withBareForms(given))).toBe('Bad [secret]');
  },
);
