import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { useFaultProxy } from '../support/fault-proxy.js';
import { agentOf, ids, useTenant } from '../support/harness.js';
import { bin, childEnv, jsonLines, run, start, until, useFolders } from '../support/programs.js';
import { SAMPLE_CALLS, useSamples } from '../support/sample-calls.js';

useSamples();
const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const LIST = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });

async function serve(variables = {}) {
  const cwd = folder();
  const child = start(bin('suppa-mcp-2'), ['--http', '--port', '0'], {
    cwd,
    env: {
      ...tenant.variables(),
      SUPPA_BASE_URL: proxy.url,
      SUPPA_MCP_HOME: cwd,
      SUPPA_TOOLSETS: 'all',
      ...variables,
    },
  });
  const [line] = await once(createInterface({ input: child.stderr }), 'line');
  return { child, cwd, url: /http:\S+/.exec(line)[0] };
}

async function caller(url, token = tenant.sandbox.token) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  );
  return agentOf(client);
}

/** By node:http, since fetch lets nobody set Host. */
async function statusOf(url, headers = {}, body = LIST) {
  const usual = {
    authorization: 'Bearer any-token',
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  };
  const [reply] = await once(
    request(url, { method: 'POST', agent: false, headers: { ...usual, ...headers } })
      .on('error', () => undefined)
      .end(body),
    'response',
  );
  reply.resume();
  return reply.statusCode;
}

let server;
beforeAll(async () => (server = await serve({ SUPPA_HTTP_ALLOWED_HOSTS: 'mcp.example.com' })));
afterAll(() => server.child.kill());

test('it listens on loopback, and checks the token, the names and the body', async () => {
  const { url } = server;
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(await (await fetch(url.replace('/mcp', '/health'))).json()).toEqual({ status: 'ok' });
  expect(await statusOf(url, { host: 'mcp.example.com' })).toBe(200);
  expect(await statusOf(url, { authorization: '' })).toBe(401);
  expect(await statusOf(url, { host: 'other.example.com' })).toBe(403);
  expect(await statusOf(url, { origin: 'https://other.example.com' })).toBe(403);
  expect(await statusOf(url, { origin: 'null' })).toBe(403);
  expect(await statusOf(url, { 'content-length': 4_000_001 }, '{')).toBe(413);
  expect(await statusOf(url, {}, `[${LIST}]`)).toBe(400);
  expect(proxy.seen).toEqual([]);
});

test("callers at the same time get their own answers, and never the operator's key", async () => {
  const tokens = await Promise.all(
    [1, 2, 3].map(async (user) => (await tenant.signIn(user)).accessToken),
  );
  const callers = await Promise.all(tokens.map((token) => caller(server.url, token)));
  const turns = Array.from({ length: 30 }, (_, at) => at % 3);
  const answers = await Promise.all(turns.map((turn) => callers[turn].ok('get_me')));
  expect(ids(answers)).toEqual(turns.map((turn) => turn + 1));
  for (const one of callers) await one.ok('describe_entity', { entity_name: 'Companies' });
  expect(proxy.count(/schema\/Companies$/)).toBe(3);
  expect(
    (
      await (
        await caller(server.url, 'no-such-token')
      ).fails('describe_entity', { entity_name: 'Companies' })
    ).code,
  ).toBe('unauthorized');
});

test("sign-in, tenants, undo and the machine's files are off", async () => {
  const agent = await caller(server.url);
  const { tools } = await agent.client.listTools();
  expect(
    tools.filter(({ inputSchema: { properties } }) =>
      ['tenant', 'file_path', 'output_path', 'app_root'].some((name) => name in properties),
    ),
  ).toEqual([]);
  for (const [name, args] of [
    ['login', {}],
    ['undo', {}],
    ['get_me', { tenant: 'other' }],
    ['attach_file', SAMPLE_CALLS.attach_file],
    ['apply_schema', SAMPLE_CALLS.apply_schema],
    ['export_schema', { output_path: join(folder(), 'a.yaml') }],
  ]) {
    expect((await agent.fails(name, args)).message).toContain('--http');
  }
  await agent.ok('create_task', { title: 'x' });
  expect(readdirSync(server.cwd)).not.toContain('journal');
  expect(jsonLines(join(server.cwd, 'audit.jsonl')).at(-1)).toMatchObject({
    operation: 'create_task',
    outcome: 'done',
  });
});

test('a caller past the rate waits alone, and a stop lets a call finish', async () => {
  const { child, url } = await serve({ SUPPA_HTTP_RATE: '5' });
  const statuses = [];
  for (let at = 0; at < 6; at += 1) statuses.push(await statusOf(url));
  expect(statuses).toEqual([200, 200, 200, 200, 200, 429]);

  const exit = once(child, 'exit');
  proxy.on(
    /Users/,
    async ({ forward }) => {
      child.kill('SIGTERM');
      await until(() =>
        statusOf(url).then(
          () => false,
          () => true,
        ),
      );
      return forward();
    },
    1,
  );
  expect(await (await caller(url)).ok('get_me')).toHaveProperty('fullName');
  expect((await exit)[0]).toBe(0);
});

test('it does not start without being told its tenant', async () => {
  expect(await run(bin('suppa-mcp-2'), ['--http', '--port', '0'], { cwd: folder() })).toMatchObject(
    { code: 2, stderr: expect.stringContaining('SUPPA_BASE_URL') },
  );
});

describe('suppa connect', () => {
  test('bridges a stdio host, with the stored token', async () => {
    const cwd = folder();
    const env = { SUPPA_BASE_URL: tenant.sandbox.url, SUPPA_TRUSTED_ENDPOINTS: server.url };
    await run(bin('suppa'), ['login', '--with-token'], { env, cwd, input: tenant.sandbox.token });
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [bin('suppa'), 'connect', server.url],
        env: childEnv(env, cwd),
        cwd,
      }),
    );
    const args = { entity_name: 'Deals', metrics: 'sum:amount' };
    expect(
      (await agentOf(client).call('aggregate_records', args, { onprogress: () => undefined }))
        .isError,
    ).toBe(false);
    expect(await agentOf(client).ok('get_me')).toMatchObject({ id: 1 });
    await client.close();
  });

  test('answers a call whose stream ends early, or whose server is down', async () => {
    const mock = createServer((_request, reply) => {
      reply.writeHead(200, { 'content-type': 'text/event-stream' }).end(': working\n\n');
    });
    await once(mock.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${mock.address().port}/mcp`;
    const env = { ...tenant.variables(), SUPPA_TRUSTED_ENDPOINTS: url };
    const failure = async () =>
      (await run(bin('suppa'), ['connect', url], { env, cwd: folder(), input: `${LIST}\n` }))
        .stdout;
    expect(await failure().finally(() => mock.close())).toContain('read before you repeat it');
    expect(await failure()).toContain('nothing was sent');
  });

  test('sends nothing to an endpoint that only a .env file trusts', async () => {
    const cwd = folder();
    writeFileSync(join(cwd, '.env'), `SUPPA_TRUSTED_ENDPOINTS=${proxy.url}`);
    const { code, error } = await run(bin('suppa'), ['connect', `${proxy.url}/mcp`], {
      env: tenant.variables(),
      cwd,
      input: `${LIST}\n`,
    });
    expect([code, error().code, proxy.seen]).toEqual([2, 'refused_by_policy', []]);
  });
});
