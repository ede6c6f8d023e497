import { beforeEach, expect, test } from '@jest/globals';
import { credentialFile } from '../../../../src/adapters/driven/home-files/credential-file.js';
import { tenantFile } from '../../../../src/adapters/driven/home-files/tenant-file.js';
import { connect, useTenant } from '../../../support/harness.js';
import { bin, run, useFolders, withServer } from '../../../support/programs.js';

const [first, second] = [useTenant(), useTenant()];
const newFolder = useFolders();
let home;

beforeEach(async () => {
  home = newFolder();
  for (const [alias, { sandbox }] of Object.entries({ second, first })) {
    await tenantFile(home).activate({ alias, origin: sandbox.url });
    await credentialFile(home).write(sandbox.url, { accessToken: sandbox.token });
  }
});

const open = (variables = {}) => connect({ SUPPA_MCP_HOME: home, ...variables });
const tenantOf = async (agent, args = {}) => (await agent.ok('get_me', args)).tenant;

test('use_tenant outranks SUPPA_BASE_URL, which outranks the registry, and it lasts for its process alone', async () => {
  expect(await tenantOf(await open())).toBe('first');
  const agent = await open({ SUPPA_BASE_URL: second.sandbox.url });
  expect(await tenantOf(agent)).toBe('second');
  await agent.ok('use_tenant', { tenant: 'FIRST' });
  expect(await tenantOf(agent)).toBe('first');
  await agent.ok('use_tenant', { tenant: 'second' });
  expect(await tenantOf(await open())).toBe('first');
});

test('a read takes an alias, a host or a URL for one call, and a write takes none', async () => {
  const agent = await open();
  const { url } = second.sandbox;
  for (const tenant of ['second', new URL(url).host, `${url}/tasks/5?x=1`])
    expect(await tenantOf(agent, { tenant })).toBe('second');
  expect(await tenantOf(agent)).toBe('first');
  expect((await agent.fails('create_task', { title: 'x', tenant: 'second' })).next).toContain(
    'use_tenant',
  );
  expect([...first.writes(), ...second.writes()]).toEqual([]);
});

test('SUPPA_API_KEY goes to no tenant that an agent names, and such a tenant is not even probed', async () => {
  const agent = await first.connect({ SUPPA_MCP_HOME: newFolder() });
  const tenant = second.sandbox.url;
  expect((await agent.fails('get_me', { tenant })).code).toBe('not_signed_in');
  expect((await agent.ok('health_check', { tenant })).passed).toBe(false);
  expect((await agent.ok('use_tenant', { tenant })).authenticated).toBe(false);
  expect((await agent.fails('list_entities')).code).toBe('not_signed_in');
  expect((await agent.ok('diagnostics')).passed).toBe(false);
  expect(second.requests).toEqual([]);
});

test.each(['http://plain.invalid', 'ftp://x.invalid', 'https://me:hunter2@x.invalid', 'невідомий'])(
  '%s is no tenant',
  async (tenant) => {
    const { code, message } = await (await open()).fails('use_tenant', { tenant });
    expect([code, message.includes('hunter2')]).toEqual(['invalid_argument', false]);
  },
);

test('a running server stays where it started, even before its first call', () =>
  withServer({ env: { SUPPA_MCP_HOME: home }, cwd: home }, async (agent) => {
    const suppa = (...args) =>
      run(bin('suppa'), args, { env: { SUPPA_MCP_HOME: home }, cwd: home });
    expect((await suppa('use-tenant', '--tenant', 'second')).code).toBe(0);
    expect((await suppa('get-me')).json().tenant).toBe('second');
    expect(await tenantOf(agent)).toBe('first');
  }));

test.each([[['--tenant', 'second']], [['--sandbox']]])(
  'under %j no other tenant can be reached',
  (args) =>
    withServer({ args, env: { SUPPA_MCP_HOME: home }, cwd: home }, async (agent) => {
      for (const name of ['get_me', 'use_tenant', 'login', 'logout']) {
        expect((await agent.fails(name, { tenant: first.sandbox.url })).code).toBe(
          'refused_by_policy',
        );
      }
      expect(await agent.ok('list_tenants')).toHaveLength(1);
      expect((await agent.ok('diagnostics')).passed).toBe(true);
      expect(first.requests).toEqual([]);
    }),
);

test('a tenant whose usual alias is taken goes by its host', async () => {
  await tenantFile(home).activate({ alias: 'Made-Up', origin: first.sandbox.url });
  const agent = await open();
  expect((await agent.ok('use_tenant', { tenant: 'made-up.suppa.me' })).tenant).toBe(
    'made-up.suppa.me',
  );
  expect((await agent.ok('list_tenants')).map(({ alias }) => alias)).toEqual([
    'second',
    'Made-Up',
    'made-up.suppa.me',
  ]);
});
