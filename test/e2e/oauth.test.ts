import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { auth } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { generate } from 'selfsigned';
import { CATALOG } from '../../src/domain/catalog.js';
import { isWrite } from '../../src/domain/core/settings/policy.js';
import { useFaultProxy } from '../support/fault-proxy.js';
import { agentOf, changeIdIn, useTenant } from '../support/harness.js';
import { consent, formBrowser, newHost, signInHost } from '../support/oauth-host.js';
import { bin, childEnv, run, useFolders } from '../support/programs.js';
import { SAMPLE_CALLS, useSamples } from '../support/sample-calls.js';
import { startBalancer, startReplica } from '../support/team.js';

useSamples();
const tenant = useTenant({ now: () => new Date() });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const home = folder();
const caFile = join(folder(), 'ca.pem');
let front, url, documents, fetched;

const start = async (variables = {}) => {
  const env = { SUPPA_BASE_URL: proxy.url, SUPPA_PUBLIC_URL: front.origin, SUPPA_MCP_HOME: home };
  const more = { NODE_EXTRA_CA_CERTS: caFile, ...variables };
  front.replicas[0] = await startReplica(childEnv({ ...env, ...more }, home), home);
};
const documentUrl = (host = '127.0.0.1') => `https://${host}:${documents.address().port}/host.json`;

beforeAll(async () => {
  const altNames = ['127.0.0.1', '0.0.0.0'].map((ip) => ({ type: 7, ip }));
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames }],
  });
  writeFileSync(caFile, cert);
  fetched = 0;
  documents = createServer({ key, cert }, ({ headers }, response) => {
    fetched += 1;
    documents.userAgent = headers['user-agent'];
    response.statusCode = documents.status ?? 200;
    response.end(JSON.stringify({ ...newHost().clientMetadata, client_id: documentUrl() }));
  });
  await once(documents.listen(0, '127.0.0.1'), 'listening');
  front = await startBalancer();
  url = `${front.origin}/mcp`;
  await start();
});
afterAll(() => (documents.close(), documents.closeAllConnections(), front.stop()));

const signIn = (options = {}, token = tenant.sandbox.token) => signInHost(url, token, options);

async function agentFor(authProvider, at = url) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(at), { authProvider }));
  return agentOf(client);
}

const ping = (token, headers = {}) =>
  fetch(url, {
    method: 'POST',
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }),
  });
const statusOf = async (token) => (await ping(token)).status;

async function post(path, { kept }, fields) {
  const body = new URLSearchParams({ client_id: kept.client.client_id, ...fields });
  const reply = await fetch(`${front.origin}/oauth/${path}`, { method: 'POST', body });
  return reply.json().catch(() => reply.status);
}
const refresh = (host, { refresh_token } = host.kept.tokens) =>
  post('token', host, { grant_type: 'refresh_token', refresh_token });

/** A host that has been sent back with a code, and the request that would trade it. */
async function withCode() {
  const host = newHost();
  await auth(host, { serverUrl: url });
  const back = await consent(host.kept.link, tenant.sandbox.token);
  expect(back.searchParams.has('code')).toBe(true);
  const trade = (changes = {}) =>
    post('token', host, {
      grant_type: 'authorization_code',
      code: back.searchParams.get('code'),
      code_verifier: host.kept.verifier,
      redirect_uri: host.redirectUrl,
      resource: url,
      ...changes,
    });
  return { host, back, trade };
}

/** Where an authorization request ends, with some of its parameters changed. */
async function authorize(changes, host = newHost()) {
  await auth(host, { serverUrl: url });
  const link = new URL(host.kept.link);
  for (const [name, value] of Object.entries(changes))
    if (value === undefined) link.searchParams.delete(name);
    else link.searchParams.set(name, value);
  const visit = formBrowser(front.origin);
  return { ...(await visit(link)), visit, link };
}

test('a 401 leads to both metadata documents, and a Suppa token is not ours', async () => {
  const challenge = (await ping()).headers.get('www-authenticate');
  const resource = await (await fetch(/resource_metadata="(.*?)"/.exec(challenge)[1])).json();
  expect(resource).toMatchObject({ resource: url, authorization_servers: [front.origin] });
  const reply = await fetch(`${front.origin}/.well-known/oauth-authorization-server`, {
    headers: { 'x-forwarded-host': 'elsewhere.test' },
  });
  expect(await reply.json()).toMatchObject({
    issuer: front.origin,
    token_endpoint: `${front.origin}/oauth/token`,
    code_challenge_methods_supported: ['S256'],
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
    token_endpoint_auth_methods_supported: expect.arrayContaining(['none']),
  });
  expect(await statusOf(tenant.sandbox.token)).toBe(401);
  expect(proxy.seen).toEqual([]);
});

test('each caller has a journal of their own, which outlives a sign-in', async () => {
  const olena = await agentFor(await signIn());
  const other = await agentFor(await signIn({}, tenant.sandbox.tokenFor(2)));
  const { notes } = await olena.call('update_task', { task_id: 1, title: 'Нова', confirm: true });
  const change_id = changeIdIn(notes);
  expect([(await other.ok('get_me')).id, await other.ok('list_changes')]).toEqual([2, []]);
  expect((await other.fails('undo', { change_id, confirm: true })).code).toBe('not_found');

  const later = await agentFor(await signIn({}, tenant.sandbox.tokenFor(1, new Date(4e12))));
  expect((await later.ok('undo', { change_id, confirm: true })).undone).toBe(true);
  expect((await tenant.row('Tasks', 1, { title: true })).title).toBe('Launch the new home page');
});

test('a read-only grant cannot write by any tool, or widen itself', async () => {
  const host = await signIn({ access: 'read' });
  const agent = await agentFor(host);
  const { tools } = await agent.client.listTools();
  const writes = CATALOG.filter(isWrite);
  expect(tools.map(({ name }) => name)).not.toContain('suppa_write');
  expect(writes.filter(({ name }) => tools.some((tool) => tool.name === `suppa_${name}`))).toEqual(
    [],
  );
  for (const { name, gate } of writes) {
    const consenting = { confirm: { confirm: true }, dry_run: { dry_run: false } }[gate];
    const { code } = await agent.fails(name, { ...SAMPLE_CALLS[name], ...consenting });
    expect([name, code]).toEqual([name, 'refused_by_policy']);
  }
  expect((await agent.fails('create_task', { title: 'x' })).message).toContain('chosen at sign-in');
  expect(tenant.writes()).toEqual([]);
  const { refresh_token, scope } = host.kept.tokens;
  const wider = { grant_type: 'refresh_token', refresh_token, scope: 'read write' };
  expect(scope).toBe('read');
  expect(await post('token', host, wider)).not.toMatchObject({ scope: 'read write' });
});

test('a grant to write reaches data alone, and one to administer the schema too', async () => {
  const [writer, admin] = [await signIn(), await signIn({ access: 'admin' })];
  expect([writer.kept.tokens.scope, admin.kept.tokens.scope]).toEqual([
    'read write',
    'read write admin',
  ]);
  const agent = await agentFor(writer);
  for (const { name, gate } of CATALOG.filter((one) => isWrite(one) && one.structural)) {
    const consenting = { confirm: { confirm: true }, dry_run: { dry_run: false } }[gate];
    const { code } = await agent.fails(name, { ...SAMPLE_CALLS[name], ...consenting });
    expect([name, code]).toEqual([name, 'refused_by_policy']);
  }
  const byRecord = { entity_name: 'Forms', fields_json: { name: 'x' } };
  expect((await agent.fails('create_record', byRecord)).next).toContain('administer');
  expect(tenant.writes()).toEqual([]);
  const entity = SAMPLE_CALLS.create_entity;
  expect((await (await agentFor(admin)).insist('create_entity', entity)).isError).toBe(false);
  expect(tenant.writes()).not.toEqual([]);
});

test.each(['https://claude.ai', 'https://chatgpt.com', 'http://localhost:6274'])(
  'a host in a page of %s gets its preflights, the challenge and its answer',
  async (origin) => {
    const asking = { origin, 'access-control-request-method': 'POST' };
    for (const path of ['/mcp', '/oauth/register', '/oauth/token', '/.well-known/x']) {
      const { status, headers } = await fetch(front.origin + path, {
        method: 'OPTIONS',
        headers: { ...asking, 'access-control-request-headers': 'authorization' },
      });
      expect([path, status, headers.get('access-control-allow-headers')]).toEqual([
        path,
        204,
        'authorization',
      ]);
    }
    const { status, headers } = await ping(undefined, { origin });
    expect([status, headers.get('access-control-allow-origin')]).toEqual([401, origin]);
    expect(headers.get('access-control-expose-headers')).toContain('WWW-Authenticate');
    expect((await ping((await signIn()).kept.tokens.access_token, { origin })).status).toBe(200);
  },
);

test('the URL may be typed with a slash, and the root says what to type', async () => {
  const authProvider = await signInHost(`${url}/`, tenant.sandbox.token);
  expect((await (await agentFor(authProvider, `${url}/`)).ok('get_me')).id).toBe(1);
  const page = await fetch(front.origin, { headers: { 'accept-language': 'uk' } });
  expect(await page.text()).toContain(`Додайте <b>${url}</b>`);
});

describe('a code', () => {
  test('comes with the issuer, and its replay ends what it gave', async () => {
    const { back, trade } = await withCode();
    expect(Object.fromEntries(back.searchParams)).toMatchObject({
      iss: front.origin,
      state: 'the-state',
    });
    const { access_token } = await trade();
    expect(await statusOf(access_token)).toBe(200);
    expect((await trade()).error).toBe('invalid_grant');
    expect(await statusOf(access_token)).toBe(401);
  });

  test('is traded once, although many try at once', async () => {
    const { trade } = await withCode();
    const replies = await Promise.all([trade(), trade(), trade(), trade()]);
    expect(replies.filter(({ error }) => error === 'invalid_grant').length).toBeGreaterThanOrEqual(
      3,
    );
  });

  test.each([
    ['verifier', { code_verifier: 'x'.repeat(43) }, 'invalid_grant'],
    ['redirect', { redirect_uri: 'http://127.0.0.1:9/other' }, 'invalid_grant'],
    ['audience', { resource: 'https://other.test/mcp' }, 'invalid_target'],
  ])('with a wrong %s is refused', async (_what, changes, error) => {
    expect((await (await withCode()).trade(changes)).error).toBe(error);
  });
});

describe('an authorization request', () => {
  test.each([
    ['no PKCE', { code_challenge: undefined, code_challenge_method: undefined }, 'invalid_request'],
    ['plain PKCE', { code_challenge_method: 'plain' }, 'invalid_request'],
    ['another audience', { resource: 'https://other.test/mcp' }, 'invalid_target'],
  ])('with %s is sent back', async (_what, changes, error) => {
    expect((await authorize(changes)).url.searchParams.get('error')).toBe(error);
  });

  test('with a redirect that was not registered gets a page, and goes nowhere', async () => {
    const { url: at, status, page } = await authorize({ redirect_uri: 'https://other.test/' });
    expect([at.origin, status]).toEqual([front.origin, 400]);
    expect(page).toContain('This application cannot connect');
  });

  test('may use any port of loopback, and name no scope or resource', async () => {
    const redirect_uri = 'http://127.0.0.1:10/callback';
    const { link } = await authorize({ redirect_uri, scope: undefined, resource: undefined });
    const back = await consent(link, tenant.sandbox.token);
    expect([back.port, back.searchParams.has('code')]).toEqual(['10', true]);
  });

  test('is answered only by its own browser, after a sign-in, and shows a name as text', async () => {
    const host = newHost();
    host.clientMetadata.client_name = '<script>x</script>';
    const { url: at, page, visit } = await authorize({}, host);
    expect(page).toContain('&lt;script&gt;x');
    const paste = { step: 'paste', token: tenant.sandbox.token };
    expect((await formBrowser(front.origin)(at, paste)).status).toBe(410);
    expect((await visit(at, { step: 'paste', token: 'wrong' })).status).toBe(400);
    expect((await visit(at, { step: 'allow', access: 'write' })).url).toEqual(at);
    expect((await visit(at, { step: 'deny' })).url.searchParams.get('error')).toBe('access_denied');
  });

  test('that asks only to read gets no more, whatever the form says', async () => {
    const host = newHost();
    const { link } = await authorize({ scope: 'read' }, host);
    const back = await consent(link, tenant.sandbox.token, 'write');
    await auth(host, { serverUrl: url, authorizationCode: back.searchParams.get('code') });
    expect(host.kept.tokens.scope).toBe('read');
  });
});

test.each([
  ['https://claude.ai/api/mcp/auth_callback', 201],
  ['http://localhost/callback', 201],
  ['cursor://anysphere.cursor-mcp/oauth/callback', 201],
  ['http://other.test/callback', 400],
  ['com.example.app:/callback', 400],
])('registering the redirect %s is answered %i', async (uri, status) => {
  const reply = await fetch(`${front.origin}/oauth/register`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ...newHost(uri).clientMetadata, scope: 'read write' }),
  });
  expect(reply.status).toBe(status);
});

test('a revoked token ends its own sign-in, and no other', async () => {
  const [host, other] = [await signIn(), await signIn()];
  const { access_token, refresh_token: token } = host.kept.tokens;
  await post('revoke', other, { token });
  expect(await statusOf(access_token)).toBe(200);
  expect(await post('revoke', host, { token })).toBe(200);
  expect(await statusOf(access_token)).toBe(401);
  expect(await statusOf(other.kept.tokens.access_token)).toBe(200);
});

describe("Suppa's token", () => {
  const aboutToExpire = () => tenant.sandbox.tokenFor(1, new Date(Date.now() + 50_000));
  const cookies = (accessToken, refreshToken) => JSON.stringify({ accessToken, refreshToken });

  test('is renewed here once, and no token can be read on the disk or in the log', async () => {
    const { refreshToken } = await tenant.signIn();
    const accessToken = aboutToExpire();
    const host = await signIn({}, cookies(accessToken, refreshToken));
    const ours = [host.kept.tokens.access_token, host.kept.tokens.refresh_token];
    expect(await Promise.all([1, 2, 3].map(() => statusOf(ours[0])))).toEqual([200, 200, 200]);
    expect((await (await agentFor(host)).ok('get_me')).id).toBe(1);
    expect(proxy.count(/refresh-token/)).toBe(1);
    expect(JSON.stringify(proxy.seen)).not.toContain(ours[0]);

    const stored = readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => name + readFileSync(join(parentPath, name), 'utf8'));
    const all = [...stored, ...front.replicas[0].log].join();
    expect([accessToken, refreshToken, ...ours].filter((one) => all.includes(one))).toEqual([]);
  });

  test('that is dead for good sends the host to sign in again', async () => {
    const host = await signIn({}, cookies(tenant.sandbox.token, 'a-spent-refresh-token'));
    const agent = await agentFor(host);
    proxy.on(/api/, () => ({ status: 401 }));
    expect((await agent.fails('get_me')).next).toContain('has ended');
    proxy.clear();
    expect(await statusOf(host.kept.tokens.access_token)).toBe(401);
    delete host.kept.link;
    await expect(agent.call('get_me')).rejects.toThrow('Unauthorized');
    expect(host.kept.link.pathname).toBe('/oauth/authorize');
  });

  test.each([
    [403, '<html><body>Request blocked</body></html>'],
    [401, '<!DOCTYPE html><title>Sign in to the proxy</title>'],
    [403, 'error code: 1020'],
    [403, ''],
  ])("is kept through a firewall's %i at a renewal: %s", async (status, body) => {
    const { refreshToken } = await tenant.signIn();
    const soon = tenant.sandbox.tokenFor(1, new Date(Date.now() + 50_000));
    const host = await signIn({}, cookies(soon, refreshToken));
    const headers = { 'content-type': 'text/html' };
    proxy.on(/refresh-token/, () => ({ status, body, headers }));
    proxy.on(/Users/, () => ({ status: 401 }));
    const agent = await agentFor(host);
    await agent.fails('get_me');
    expect(proxy.count(/refresh-token/)).toBeGreaterThan(0);
    proxy.clear();
    expect((await agent.ok('get_me')).id).toBe(1);
  });

  test('is kept through a 401 of one route, or a tenant that is down', async () => {
    const { refreshToken } = await tenant.signIn();
    const agent = await agentFor(await signIn({}, cookies(aboutToExpire(), refreshToken)));
    proxy.on(/Users/, () => ({ status: 401 }));
    expect((await agent.fails('get_me')).code).toBe('unauthorized');
    proxy.on(/refresh-token/, () => ({ status: 502 }));
    await agent.fails('get_me');
    proxy.clear();
    expect((await agent.ok('get_me')).id).toBe(1);
  });
});

test("a client's document is not fetched from a private address that only connecting reveals", async () => {
  // On Linux this address leads to the test's own server.
  const host = newHost(undefined, { clientMetadataUrl: documentUrl('0.0.0.0') });
  let connections = 0;
  documents.once('connection', () => (connections += 1));
  expect([(await authorize({}, host)).status, connections, fetched]).toEqual([400, 1, 0]);
});

test("a client's document is fetched from loopback only if allowed, and a restart signs nobody out", async () => {
  const described = () => newHost(undefined, { clientMetadataUrl: documentUrl() });
  const before = await signIn();
  expect([(await authorize({}, described())).status, fetched]).toEqual([400, 0]);

  await front.replicas[0].stop();
  await start({ SUPPA_OAUTH_ALLOW_LOOPBACK: '1' });
  expect((await authorize({}, described())).page).toContain('It is described at');
  const host = await signIn({ host: described() });
  expect(host.kept.client.client_id).toBe(documentUrl());
  expect(await statusOf(host.kept.tokens.access_token)).toBe(200);
  expect(await statusOf(before.kept.tokens.access_token)).toBe(200);

  await front.replicas[0].stop();
  await start({ SUPPA_BASE_URL: tenant.sandbox.url });
  expect(await statusOf(before.kept.tokens.access_token)).toBe(401);
});

test("the last good copy of a client's document stands in for it, until it is withdrawn", async () => {
  const described = () => newHost(undefined, { clientMetadataUrl: documentUrl() });
  async function restart(status, variables = {}) {
    documents.status = status;
    await front.replicas[0].stop();
    await start({ SUPPA_OAUTH_ALLOW_LOOPBACK: '1', ...variables });
  }
  await restart(200);
  const host = await signIn({ host: described() });
  expect(documents.userAgent).toMatch(/^suppa-mcp-2\/\d/);

  await restart(403);
  expect(await statusOf((await refresh(host)).access_token)).toBe(200);
  expect(front.replicas[0].log.join()).toMatch(/host\.json.*answered 403.*last good copy/);

  await restart(404);
  expect((await authorize({}, described())).status).toBe(400);

  await restart(200, { SUPPA_OAUTH_CLIENT_DOCUMENTS: '0' });
  const before = fetched;
  expect((await signIn({ host: described() })).kept.client.client_id).not.toBe(documentUrl());
  expect(fetched).toBe(before);
});

test.each([
  [{}, 'SUPPA_PUBLIC_URL'],
  [{ SUPPA_PUBLIC_URL: 'https://mcp.test/suppa' }, 'with no path'],
  [
    { SUPPA_PUBLIC_URL: 'https://mcp.test', SUPPA_REDIS_URL: 'redis://127.0.0.1:9' },
    'SUPPA_HTTP_SECRET',
  ],
])('with %j it does not start', async (variables, named) => {
  const env = { ...tenant.variables(), ...variables };
  const { code, stderr } = await run(bin('suppa-mcp-2'), ['--http', '--oauth'], { env, cwd: home });
  expect([code, stderr]).toEqual([2, expect.stringContaining(named)]);
});
