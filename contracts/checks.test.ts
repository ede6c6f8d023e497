import { expect, test } from '@jest/globals';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKS } from '../src/adapters/driven/suppa-http/checks/run-checks.js';
import { SCRATCH } from '../src/adapters/driven/suppa-http/checks/scratch.js';
import { suppaCommand } from '../test/support/command.js';
import { answers, rewrites, useFaultProxy } from '../test/support/fault-proxy.js';
import { useTenant } from '../test/support/harness.js';
import { useFolders } from '../test/support/programs.js';
import { moveRoute, renameBodyKey, renameKey, replaceInReplies } from './drift.js';
import { writesOutsideScratch } from './outside-scratch.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();
const WRITE = ['--write', '--confirm'];

async function verifyTenant(args = [], { profile = undefined, env = {} } = {}) {
  const home = newFolder();
  if (profile) {
    mkdirSync(join(home, 'profiles'));
    const name = `${new URL(proxy.url).host.replace(':', '_')}.json`;
    writeFileSync(join(home, 'profiles', name), JSON.stringify({ version: 1, ...profile }));
  }
  const variables = {
    ...tenant.variables(),
    SUPPA_BASE_URL: proxy.url,
    SUPPA_MCP_HOME: home,
    SUPPA_RETRY_COUNT: '0',
    ...env,
  };
  const result = await suppaCommand(['verify-tenant', ...args], { env: variables, cwd: home });
  const having = (wanted) => result.json().checks.filter((check) => check.result === wanted);
  return { ...result, having, named: (wanted) => having(wanted).map(({ check }) => check) };
}

const names = (checks) => checks.map(({ name }) => name);

test('every check holds on the sandbox, twice, and writes only in the scratch entity', async () => {
  for (const round of [1, 2]) {
    const { code, named } = await verifyTenant(WRITE);
    expect([round, code, named('holds')]).toEqual([round, 0, names(CHECKS)]);
  }
  expect(await writesOutsideScratch(tenant)).toEqual([]);
  expect(await tenant.rows(SCRATCH)).toEqual([]);
});

test.each([
  [[], 0],
  [['--confirm'], 0],
  [['--write'], 1],
])('with %j it only reads, reports the rest as not checked, and exits %i', async (args, exit) => {
  const { code, named } = await verifyTenant(args);
  expect([code, tenant.writes()]).toEqual([exit, []]);
  expect(named('not_checked')).toEqual(names(CHECKS.filter(({ writes }) => writes)));
});

test('--report saves every result, and nothing of the tenant', async () => {
  replaceInReplies(proxy, /StageWorkflows/, '"completed"', '"secret-status"');
  proxy.on(/TasksComments/, answers(404, { message: 'Acme has no comments' }));
  const path = join(newFolder(), 'report.json');
  const { stdout } = await verifyTenant(['--report', path]);
  const saved = readFileSync(path, 'utf8');
  expect(stdout).toMatch(/secret-status/);
  expect(saved).not.toMatch(/secret-status|Acme|127\.0\.0\.1/);
  const { checks, ...totals } = JSON.parse(saved);
  expect(totals).toMatchObject({
    version: 1,
    release: expect.stringMatching(/^\d+\./),
    passed: false,
    differs: 2,
  });
  expect(checks.map(({ check }) => check)).toEqual(names(CHECKS));
  expect(checks).toContainEqual({
    check: 'comment-search',
    evidence: 'assumed',
    result: 'differs',
    code: 'unknown_entity',
  });
});

test('readonly refuses --write', async () => {
  const { code, error } = await verifyTenant(WRITE, { env: { SUPPA_MODE: 'readonly' } });
  expect([code, error().code, proxy.seen]).toEqual([2, 'refused_by_policy', []]);
});

test("an entity of the scratch's name that is the tenant's own is left alone", async () => {
  await tenant.raw('builder/create-entity', { name: SCRATCH, title: {}, options: {}, fields: [] });
  expect((await verifyTenant(WRITE)).named('not_checked')).toContain('builder');
  expect(tenant.writes()).toEqual([]);
});

test('what a key may not see, or a failing tenant hides, is not checked rather than passed', async () => {
  proxy.on(/\/schema$/, answers(503));
  const { code, named } = await verifyTenant([], {
    env: { SUPPA_API_KEY: tenant.sandbox.integratorKey },
  });
  expect(named('not_checked')).toEqual(
    expect.arrayContaining(['entity-list', 'current-user', 'task-fields', 'stage-statuses']),
  );
  expect([code, named('differs')]).toEqual([0, []]);
});

test('a refused token is a failure, not a report', async () => {
  expect((await verifyTenant([], { env: { SUPPA_API_KEY: 'not-the-token' } })).error().code).toBe(
    'unauthorized',
  );
});

test.each([
  [
    'a renamed access key',
    () => renameKey(proxy, /select/, '$readAccess', '$canRead'),
    ['access-keys'],
    'create_record',
  ],
  [
    'a renamed schema key',
    () => renameKey(proxy, /schema\//, 'notNull', 'required'),
    ['schema-keys'],
    'describe_entity',
  ],
  [
    'a changed default',
    () => replaceInReplies(proxy, /schema\//, '"canSort":true', '"canSort":false'),
    ['schema-defaults'],
    'describe_entity',
  ],
  [
    'a renamed status',
    () => replaceInReplies(proxy, /StageWorkflows/, '"completed"', '"done"'),
    ['stage-statuses'],
    'close_task',
  ],
  [
    'an ignored flag',
    () => renameBodyKey(proxy, /select/, 'getAccessByFields', 'access'),
    ['access-flag'],
    'get_record',
  ],
  [
    'a moved route',
    () => moveRoute(proxy, 'restore', 'undelete'),
    ['restore', 'custom-values-row'],
    'restore_record',
  ],
  [
    'an update that always looks done',
    () =>
      proxy.on(
        /update/,
        rewrites(() => ({ ok: true })),
      ),
    ['update-missing-id'],
    'update_task',
  ],
])('%s fails the right check, which names its tools', async (_name, drift, differing, tool) => {
  drift();
  const { code, named, having } = await verifyTenant(WRITE);
  expect([code, named('differs')]).toEqual([1, differing]);
  expect(having('differs')[0].affects).toContain(tool);
});

test('a profile mends a moved route and a renamed key, and the report says which line to write', async () => {
  moveRoute(proxy, 'restore', 'undelete');
  renameBodyKey(proxy, /select|search/, 'deletedScope', 'trashed');
  const { code, stdout } = await verifyTenant([...WRITE, '--format', 'table']);
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /DIFFERS +deleted-scope.*set keys\.deletedScope.*DIFFERS +restore.*set routes\.restore.*Affects: restore_record/s,
  );

  const profile = {
    routes: { restore: '/api/core/data/{entity}/undelete' },
    keys: { deletedScope: 'trashed' },
  };
  const mended = await verifyTenant(WRITE, { profile });
  expect([mended.code, mended.named('holds')]).toEqual([0, names(CHECKS)]);
});
