import { expect, test } from '@jest/globals';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { listTools } from '../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../src/domain/catalog.js';
import { hangs, useFaultProxy } from '../support/fault-proxy.js';
import { useTenant } from '../support/harness.js';
import { bin, childEnv, run, start, useFolders, withServer } from '../support/programs.js';
import { clientOf, CURRENT } from '../support/replicas.js';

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
  serve([], { ...tenant.variables(), SUPPA_TOOLSETS: 'all' }, async ({ client, ok }) => {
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

test('a client of 2026-07-28 lists, and writes with approval', async () => {
  const replies = [{ action: 'decline' }, { action: 'accept', content: { approve: true } }];
  const { client, ok, fails } = clientOf(CURRENT, { person: () => replies.shift() });
  const env = childEnv(
    { ...tenant.variables(), SUPPA_CONFIRM: 'person', SUPPA_TOOLSETS: 'all' },
    cwd,
  );
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [SERVER], env, cwd }),
  );
  try {
    expect((await client.listTools()).tools).toEqual(listTools(CATALOG).map(({ tool }) => tool));
    expect((await fails('create_task', { title: 'x' })).code).toBe('not_approved');
    expect((await ok('create_task', { title: 'x' })).title).toBe('x');
    expect(tenant.writes()).toHaveLength(1);
  } finally {
    await client.close();
  }
});

test('a host may try server/discover, and then initialize on the same pipe', async () => {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': CURRENT,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const probe = JSON.stringify({
    jsonrpc: '2.0',
    id: 0,
    method: 'server/discover',
    params: { _meta },
  });
  const input = `${probe}\nnot JSON\n${oneCall}`;
  const { code, stdout } = await run(SERVER, [], { env: tenant.variables(), cwd, input });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies.sort((a, b) => a.id - b.id)).toMatchObject([
    { result: { supportedVersions: [CURRENT] } },
    { result: { protocolVersion: '2025-06-18' } },
    { result: { content: [{ text: expect.stringContaining('"id"') }] } },
  ]);
  expect(code).toBe(0);
});

test('a binding brings only its own SDK, and the start brings neither', () => {
  const folder = join(dirname(SERVER), '../dist/programs');
  function sdksOf(entry) {
    const files = new Set(readdirSync(folder).filter((name) => name.startsWith(entry)));
    let code = '';
    for (const name of files) {
      const text = readFileSync(join(folder, name), 'utf8');
      for (const [, next] of text.matchAll(/(?:from|import)\s*['"]\.\/([^'"]+)['"]/g))
        files.add(next);
      code += text;
    }
    return ['MCP error ${', 'Invalid _meta envelope'].map((mark) => code.includes(mark));
  }
  expect(['mcp-main', 'earlier-stdio', 'current-stdio'].map(sdksOf)).toEqual([
    [false, false],
    [true, false],
    [false, true],
  ]);
});

test('the bridge takes a client of 2026-07-28 to a shared server, which asks through it', async () => {
  const env = { ...tenant.variables(), SUPPA_CONFIRM: 'person' };
  const server = start(SERVER, ['--http', '--port', '0'], { env, cwd });
  const person = () => ({ action: 'accept', content: { approve: true } });
  const { client, ok } = clientOf(CURRENT, { person });
  try {
    const [url] = /http:\S+/.exec(await once(createInterface({ input: server.stderr }), 'line'));
    const launch = { command: process.execPath, args: [bin('suppa'), 'connect', url], cwd };
    const trusting = childEnv({ ...env, SUPPA_TRUSTED_ENDPOINTS: url }, cwd);
    await client.connect(new StdioClientTransport({ ...launch, env: trusting }));
    const { id } = await ok('create_task', { title: 'Звіт' });
    const { contents } = await client.readResource({ uri: `suppa://tasks/${id}-Звіт` });
    expect(contents[0].text).toMatch(/^# Звіт/);
  } finally {
    await client.close();
    server.kill();
  }
});
