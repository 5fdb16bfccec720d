/** The simulator must be as unforgiving as APIC, or the other tests prove little. */
import { afterEach, describe, expect, it } from '@jest/globals';
import { startSimulator, type Simulator } from '../../simulator/index.ts';
import { AAEP, epgDn, mo, NEW_PORT, OLD_PORT, onAaep, onEpg, session } from './support.ts';

let simulator: Simulator;
afterEach(() => simulator.close());

async function start(settleMs = 10) {
  simulator = await startSimulator({ settleMs });
  return { aci: simulator.aci, ...(await session(simulator)) };
}

const domain = (name: string, more = {}) => mo('infraRsDomP', { tDn: `uni/phys-${name}`, ...more });

describe('the simulated APIC', () => {
  it('merges a POST, and answers a missing object with an empty list', async () => {
    const { aci, call, post } = await start();
    await post(AAEP, mo('infraAttEntityP', { descr: 'Servers' }, domain('physical-domain')));
    expect(aci.effects).toEqual([
      { kind: 'modified', dn: AAEP },
      { kind: 'created', dn: onAaep('physical-domain') },
    ]);
    expect(await call('GET', `mo/${AAEP}9.json`)).toEqual({ status: 200, objects: [] });
  });

  it('says what a write changed only when it is asked to', async () => {
    const { call, post } = await start();
    const asking = async (method: string, body?: object) =>
      (await call(method, `mo/${onAaep('x')}.json?rsp-subtree=modified`, body)).objects;
    expect(await asking('POST', domain('x'))).toMatchObject([
      { dn: onAaep('x'), status: 'created' },
    ]);
    expect(await asking('POST', domain('x'))).toEqual([]);
    expect(await asking('DELETE')).toMatchObject([{ status: 'deleted' }]);
    expect((await post(AAEP, domain('x'))).objects).toEqual([]);
  });

  it('can be asked for children of a real class that it never holds, but not of an unknown one', async () => {
    const { get } = await start();
    const query = `mo/${AAEP}.json?rsp-subtree=full&rsp-subtree-class=`;
    expect(await get(`${query}infraProvAcc`)).toMatchObject([{ dn: AAEP }]);
    expect(await get(`${query}fvWidget`)).toMatchObject([{ code: '122' }]);
  });

  it('creates a parent that only wraps a deletion, unless it says `modified`', async () => {
    const { aci, post } = await start();
    const wrapped = (more = {}) => mo('infraAttEntityP', more, domain('x', { status: 'deleted' }));
    expect((await post(`${AAEP}9`, wrapped({ status: 'modified' }))).objects).toMatchObject([
      { code: '102' },
    ]);
    await post(`${AAEP}9`, wrapped());
    expect(aci.effects).toEqual([{ kind: 'created', dn: `${AAEP}9` }]);
  });

  it.each([
    ['103', domain('legacy-domain', { status: 'created' })],
    ['122', mo('fvWidget')],
    ['400', domain('x', { colour: 'red' })],
    ['801', domain('x', { annotation: 'two words' })],
    ['100', mo('infraRsDomP', { tDn: epgDn('web') })],
  ])('applies none of a POST that it refuses with %s', async (code, child) => {
    const { aci, post } = await start();
    const reply = await post(AAEP, mo('infraAttEntityP', {}, domain('physical-domain'), child));
    expect([reply, aci.effects]).toMatchObject([{ status: 400, objects: [{ code }] }, []]);
  });

  it('takes a dangling relation and a binding that cannot work, and says nothing at first', async () => {
    const { aci, get, post } = await start(600_000);
    await post(AAEP, domain('ghost'));
    await post(
      aci.bindingDn('shop/store/cache', NEW_PORT),
      mo('fvRsPathAtt', { encap: 'vlan-140' }),
    );
    expect(aci.effects).toHaveLength(2);
    expect(await get(`mo/${onAaep('ghost')}.json`)).toMatchObject([{ state: 'unformed' }]);
    expect(await get('class/faultInst.json')).toEqual([]);
  });

  it('later raises a fault for a dangling relation, and forms it when its target comes', async () => {
    const { get, post } = await start();
    const report = async () => {
      await simulator.idle();
      const paths = [
        `mo/${onAaep('ghost')}.json`,
        'class/faultInst.json',
        'mo/uni/phys-ghost.json?query-target=children',
      ];
      return Promise.all(paths.map(get));
    };
    await post(AAEP, domain('ghost'));
    expect(await report()).toMatchObject([
      [{ state: 'missing-target' }],
      [{ code: 'F1003', lc: 'soaking' }],
      [],
    ]);
    await post('uni/phys-ghost', mo('physDomP'));
    expect(await report()).toMatchObject([
      [{ state: 'formed' }],
      [{ lc: 'soaking-clearing' }],
      [{ tDn: AAEP }],
    ]);
  });

  it('lets a domain in use be detached, and records the harm', async () => {
    const { aci, call, get } = await start();
    await call('DELETE', `mo/${onEpg('web', 'legacy-domain')}.json`);
    await simulator.idle();
    expect(aci.harms).toEqual([{ kind: 'binding-broken', epg: epgDn('web'), vlan: 110 }]);
    expect(aci.vlansOn(OLD_PORT)).toEqual([120, 130]);
    expect(await get('class/faultInst.json')).toMatchObject([
      { code: 'F0467', changeSet: expect.stringContaining('invalid-path') },
    ]);
    expect(new Set((await get('class/fvRsPathAtt.json')).map(({ state }) => state))).toEqual(
      new Set(['unformed']),
    );
  });
});
