import { readdir } from 'node:fs/promises';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { createSite, type Site } from '../support/index.ts';

let site: Site;
beforeEach(async () => {
  site = await createSite();
});
afterEach(() => site.close());

test('the demo ends as told, and leaves nothing behind', async () => {
  const { code, stdout, stderr } = await site.run(['demo'], { env: { TMPDIR: site.home } });
  expect(stdout).toContain('Every story ended as told');
  expect(stdout).toContain('✓ syd-ix is up on the new port');
  expect(stdout).toContain('✓ mel-azure-prod is up on the old port');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(await readdir(site.home)).toEqual([]);
});

test('the demo cleans up after Ctrl-C', async () => {
  const demo = site.spawn(['demo'], { env: { TMPDIR: site.home } });
  await demo.printed(/netsaga approve/);
  expect(await readdir(site.home)).toHaveLength(1);
  expect((await demo.stop('SIGINT')).code).toBe(1);
  expect(await readdir(site.home)).toEqual([]);
});
