import { expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { SCRATCH } from '../../src/adapters/driven/suppa-http/checks/scratch.js';
import { useFaultProxy } from '../../test/support/fault-proxy.js';
import { useTenant } from '../../test/support/harness.js';
import { run } from '../../test/support/programs.js';
import { runMain } from '../../test/support/script-main.js';
import { moveRoute, renameKey } from '../drift.js';
import { writesOutsideScratch } from '../outside-scratch.js';
import { PACT_PATH } from './pact-file.js';
import { main } from './staging.js';
import { maySend } from './write-guard.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const { interactions } = JSON.parse(readFileSync(PACT_PATH, 'utf8'));
const WRITE = ['--write', '--confirm'];

const variables = () => ({
  SUPPA_STAGING_URL: proxy.url,
  SUPPA_STAGING_TOKEN: tenant.sandbox.token,
  SUPPA_STAGING_V1_URL: tenant.sandbox.v1Url,
  SUPPA_STAGING_V1_TOKEN: tenant.sandbox.v1Token,
});

async function staging(args = []) {
  const result = await run(resolve('scripts/run.js'), ['contracts/pact/staging.ts', ...args], {
    env: variables(),
    cwd: resolve('.'),
  });
  expect(result.stdout + result.stderr).not.toContain(tenant.sandbox.token);
  const verdicts = result.stdout.split('Verdicts\n')[1]?.trim().split('\n') ?? [];
  return { ...result, verdicts, differing: verdicts.filter((line) => line.includes('DIFFERS')) };
}

test('the sandbox honours every interaction, and only scratch rows are touched', async () => {
  const { code, verdicts } = await staging(WRITE);
  expect(verdicts).toEqual(interactions.map(({ description }) => `${description}: holds`));
  expect(code).toBe(0);
  expect(await writesOutsideScratch(tenant)).toEqual([]);
  expect(JSON.stringify(tenant.requests)).not.toContain('99000');
  expect(await tenant.rows(SCRATCH)).toEqual([]);
});

test('without the opt-in nothing is written, and writes are reported as not checked', async () => {
  const { code, verdicts } = await staging();
  expect([code, tenant.writes()]).toEqual([0, []]);
  expect(verdicts).toEqual(
    expect.arrayContaining([
      'listing rows: holds',
      expect.stringMatching(/^updating a row: not checked/),
    ]),
  );
});

test.each([
  [[], { SUPPA_STAGING_URL: '' }],
  [[], { SUPPA_STAGING_TOKEN: '' }],
  [['--write'], {}],
])('it refuses to start with %j and %j', async (args, lacking) => {
  expect(await runMain(main, args, { ...variables(), ...lacking })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('SUPPA_STAGING_URL'),
  });
  expect(proxy.seen).toEqual([]);
});

test('a renamed key and a moved route each fail their own interaction, while 201 for 200 fails none', async () => {
  renameKey(proxy, /schema\/Users/, 'notNull', 'required');
  moveRoute(proxy, 'restore', 'undelete');
  proxy.on(/insert|select/, async ({ forward }) => ({ ...(await forward()), status: 201 }));
  const { code, differing } = await staging(WRITE);
  expect(differing.sort()).toEqual([
    expect.stringMatching(/^describing an entity: DIFFERS.*describe_entity/),
    'restoring a row: DIFFERS on the route restore. Affects: restore_record',
  ]);
  expect(code).toBe(1);
});

test.each([
  [`/api/core/data/${SCRATCH}/update/7`, {}, true],
  [`/api/core/data/${SCRATCH}/update/8`, {}, false],
  ['/api/core/data/Tasks/update/7', {}, false],
  [`/api/core/data/${SCRATCH}/delete`, {}, false],
  [`/api/core/data/${SCRATCH}/remove`, {}, false],
  [`/api/core/data/${SCRATCH}/remove`, { conditions: { filters: [] } }, false],
  [
    `/api/core/data/${SCRATCH}/remove`,
    { conditions: { filters: [7, 8].map((value) => ({ field: 'id', comparator: '=', value })) } },
    false,
  ],
])('the guard on %s %j says %s', (path, body, allowed) => {
  const request = { method: 'POST', path, body };
  expect(maySend(request, { write: true, ownIds: new Set([7]) })).toBe(allowed);
  expect(maySend(request, { write: false, ownIds: new Set([7]) })).toBe(false);
});
