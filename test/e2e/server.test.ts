import { expect, test } from '@jest/globals';
import { listTools } from '../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../src/domain/catalog.js';
import { hangs, useFaultProxy } from '../support/fault-proxy.js';
import { useTenant } from '../support/harness.js';
import { bin, run, useFolders, withServer } from '../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const cwd = useFolders()();
const SERVER = bin('suppa-mcp-2');

const serve = (args, env, use) => withServer({ args, env, cwd }, use);

const oneCall = [
  {
    id: 1,
    method: 'initialize',
    params: {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 't', version: '1' },
    },
  },
  { id: 2, method: 'tools/call', params: { name: 'suppa_get_me' } },
]
  .map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  .join('');

test("the built listing is the catalogue's, and starting sends nothing", () =>
  serve([], tenant.variables(), async ({ client, ok }) => {
    expect((await client.listTools()).tools).toEqual(listTools(CATALOG).map(({ tool }) => tool));
    expect(tenant.requests).toEqual([]);
    expect(
      (await ok('create_task', { title: 'x', description: '<p onclick="x">ok</p>' }))
        .htmlDescription,
    ).toBe('<p>ok</p>');
  }));

test('--sandbox ignores the tenant in the settings', () =>
  serve(['--sandbox'], tenant.variables(), async ({ ok }) => {
    expect(await ok('search_records', { entity_name: 'Tasks', limit: 5 })).toHaveLength(5);
    expect(tenant.requests).toEqual([]);
  }));

test('--tenant pins a tenant, which does not get the key of another', () =>
  serve(['--tenant', proxy.url], tenant.variables(), async ({ fails }) => {
    expect((await fails('get_me')).message).toContain(proxy.url);
    expect(proxy.seen).toEqual([]);
  }));

test('a wrong setting is told to the agent instead of killing the server', () =>
  serve([], { ...tenant.variables(), SUPPA_TZ: 'Mars' }, async ({ client, fails }) => {
    expect(client.getInstructions()).toContain('SUPPA_TZ');
    expect(await fails('get_task', { task_id: 1 })).toMatchObject({
      code: 'invalid_setting',
      message: expect.stringContaining('SUPPA_TZ'),
    });
  }));

test('stdout carries only JSON-RPC, even with every log on', async () => {
  const env = { ...tenant.variables(), SUPPA_MCP_DEBUG: '1' };
  const { code, stdout, stderr } = await run(SERVER, [], { env, cwd, input: oneCall });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
  expect(stderr).toContain('/Users/select');
  expect(stdout + stderr).not.toContain(tenant.sandbox.token);
  expect(code).toBe(0);
});

test('the process exits when stdin closes, with a request hanging or a sandbox running', async () => {
  proxy.on(/./, hangs);
  const env = { ...tenant.variables(), SUPPA_BASE_URL: proxy.url, SUPPA_HTTP_TIMEOUT: '600' };
  const runs = [[], ['--sandbox']].map((args) => run(SERVER, args, { env, cwd, input: oneCall }));
  expect(await Promise.all(runs)).toMatchObject([{ code: 0 }, { code: 0 }]);
});

test('an unknown flag exits 2', async () => {
  expect(await run(SERVER, ['--sandbocks'], { cwd })).toMatchObject({ code: 2, stdout: '' });
});
