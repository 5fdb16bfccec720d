import { describe, expect, test } from '@jest/globals';
import type { LoggedRequest } from '../../simulator/index.ts';
import { portOrder, requestToken, Session } from './session.ts';

const isWrite = (request: LoggedRequest): boolean => request.isWrite;

describe('injected faults', () => {
  test.each([
    ['refused', 400, /Validation failed/],
    ['error-before', 500, /error/],
    ['throttled', 429, /Too many/],
    ['transient', 400, /rollback-only/],
    ['expired-token', 401, /Unauthorized/],
    ['ignored', 200, /created/],
  ] as const)('%s answers %i and buys nothing', async (fault, status, text) => {
    const session = await Session.start();
    session.simulator.inject({ match: isWrite, fault });
    const answer = await session.order(portOrder);
    await session.simulator.idle();
    expect(answer).toMatchObject({ status, text: expect.stringMatching(text) });
    expect(answer.headers.has('retry-after')).toBe(fault === 'throttled');
    expect(session.megaport.portsBought).toBe(0);
  });

  test('reply-lost has its effect before the reset', async () => {
    const session = await Session.start();
    session.simulator.inject({ match: isWrite, fault: 'reply-lost' });
    await expect(session.order(portOrder)).rejects.toThrow();
    expect(session.megaport.portsBought).toBe(1);
    expect(session.simulator.requests.at(-1)).toMatchObject({ status: null, fault: 'reply-lost' });
  });

  test('late-effect has its effect after the reset', async () => {
    const session = await Session.start({ settleMs: 300 });
    session.simulator.inject({ match: isWrite, fault: 'late-effect' });
    await expect(session.move('syd-aws-prod', 'syd-core-1')).rejects.toThrow();
    expect(session.megaport.effects).toEqual([]);
    await session.simulator.idle();
    expect(session.homeOf('syd-aws-prod')).toBe('syd-core-1');
  });

  test('hang holds the request until the client gives up', async () => {
    const session = await Session.start();
    session.simulator.inject({ match: isWrite, fault: 'hang' });
    const buying = session.call(
      'POST',
      '/v3/networkdesign/buy',
      [portOrder],
      AbortSignal.timeout(200),
    );
    await expect(buying).rejects.toMatchObject({ name: 'TimeoutError' });
    await session.simulator.idle();
    expect(session.megaport.portsBought).toBe(0);
  });

  test('an expired token stays expired until the next login', async () => {
    const session = await Session.start();
    session.simulator.inject({ match: () => true, fault: 'expired-token' });
    await session.call('GET', '/v2/products');
    expect((await session.call('GET', '/v2/products')).status).toBe(401);
    await session.logIn('demo');
    expect((await session.call('GET', '/v2/products')).status).toBe(200);
  });

  test('skip, times and remove choose which requests fail', async () => {
    const session = await Session.start();
    const list = async (): Promise<number> => (await session.call('GET', '/v2/products')).status;
    const twice = session.simulator.inject({
      match: () => true,
      skip: 1,
      times: 2,
      fault: 'error-before',
    });
    expect([await list(), await list(), await list(), await list()]).toEqual([200, 500, 500, 200]);
    expect(twice.hits).toBe(2);
    session.simulator.inject({ match: () => true, fault: 'refused' }).remove();
    expect(await list()).toBe(200);
  });
});

describe('the request log', () => {
  test('tells writes from other POSTs, and holds no credentials', async () => {
    const session = await Session.start();
    await session.call('POST', '/v3/networkdesign/validate', [portOrder]);
    await session.update('syd-ix', { password: 'bgp-secret' });
    expect(session.simulator.requests.map(isWrite)).toEqual([false, false, true]);
    expect(JSON.stringify(session.simulator.requests)).not.toMatch(/demo|simulated\.|bgp-secret/);
  });

  test('awaits a listener before handling the request', async () => {
    const session = await Session.start();
    const unsubscribe = session.simulator.onRequest(async () => {
      await new Promise(setImmediate);
      session.megaport.lock('syd-aws-prod');
    });
    expect((await session.move('syd-aws-prod', 'syd-core-1')).text).toMatch(/locked/);
    unsubscribe();
    session.megaport.unlock('syd-aws-prod');
    expect((await session.move('syd-aws-prod', 'syd-core-1')).status).toBe(200);
  });
});

describe('credentials', () => {
  test('takes the grant type in the query, and refuses a wrong secret', async () => {
    const { simulator } = await Session.start();
    const inQuery = await fetch(`${simulator.url}/oauth2/token?grant_type=client_credentials`, {
      method: 'POST',
      headers: { authorization: `Basic ${btoa('demo:demo')}` },
    });
    expect(await inQuery.json()).toMatchObject({ token_type: 'Bearer' });
    const wrong = await requestToken(simulator, 'demo:wrong');
    expect(await wrong.json()).toEqual({ error: 'invalid_client' });
  });

  test('lets a read-only key read and price, but not validate or write', async () => {
    const session = await Session.start();
    await session.logIn('demo-read-only');
    const price = { productType: 'MEGAPORT', locationId: 901, speed: 10_000 };
    const answers = [
      await session.call('GET', '/v2/products'),
      await session.call('POST', '/v4/pricebook/product', price),
      await session.call('POST', '/v3/networkdesign/validate', [portOrder]),
      await session.order(portOrder),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 403, 403]);
  });

  test('stops a revoked key, and its tokens', async () => {
    const session = await Session.start();
    session.megaport.revokeKey();
    expect((await session.call('GET', '/v2/products')).status).toBe(401);
    expect((await requestToken(session.simulator, 'demo:demo')).ok).toBe(false);
  });
});
