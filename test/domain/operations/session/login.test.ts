import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { beforeEach, expect, test } from '@jest/globals';
import { credentialFile } from '../../../../src/adapters/driven/home-files/credential-file.js';
import { Keychain } from '../../../../src/adapters/driven/keychain/keychain.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { handIn, jwt, paste } from '../../../support/sign-in.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();
let home;
beforeEach(() => void (home = newFolder()));

const signedOut = (variables = {}, wiring = {}) =>
  tenant.connect({ SUPPA_API_KEY: undefined, SUPPA_MCP_HOME: home, ...variables }, wiring);

test('login answers with a link at once, and the token arrives in the background', async () => {
  const agent = await signedOut();
  expect(await agent.fails('get_me')).toMatchObject({
    code: 'not_signed_in',
    next: expect.stringContaining('login'),
  });
  const { url, status } = await agent.ok('login', { alias: 'робота' });
  expect([status, tenant.requests]).toEqual(['waiting', []]);
  expect((await paste(url, ` accessToken="${tenant.sandbox.token}"; `)).page).toContain(
    'Олена Коваль',
  );
  expect(await agent.ok('get_me')).toMatchObject({ id: 1, tenant: 'робота' });
  expect(await agent.ok('list_tenants')).toMatchObject([
    { alias: 'робота', active: true, authenticated: true },
  ]);

  expect(await agent.ok('logout')).toEqual({ tenant: 'робота', removed: true });
  expect((await agent.fails('get_me')).code).toBe('not_signed_in');
  expect(readFileSync(join(home, 'credentials.json'), 'utf8')).not.toContain(tenant.sandbox.token);
  expect((await agent.ok('logout')).removed).toBe(false);
});

test('the state is needed, and works once', async () => {
  const agent = await signedOut();
  const { url } = await agent.ok('login');
  const { token, tokenFor } = tenant.sandbox;
  expect((await paste(url, token, 'guess')).status).toBe(403);
  expect((await handIn(url, token, 'guess')).status).toBe(403);
  expect((await fetch(new URL('/', url))).status).toBe(403);
  expect(tenant.requests).toEqual([]);
  expect((await paste(url, token)).status).toBe(200);
  expect(await paste(url, tokenFor(2))).toEqual({
    status: 403,
    page: expect.stringContaining('<title>This link has been used'),
  });
  expect((await agent.ok('get_me')).id).toBe(1);
});

test('the page refuses another host name and a huge form, and escapes what the tenant says', async () => {
  const { url } = await (await signedOut({ SUPPA_BASE_URL: proxy.url })).ok('login');
  const [reply] = await once(get(url, { headers: { host: 'rebound.example' } }), 'response');
  expect(reply.resume().statusCode).toBe(403);
  expect((await paste(url, 'a'.repeat(70_000))).status).toBe(413);
  proxy.on(/./, () => ({ status: 401, body: { message: 'No <script>' } }));
  expect((await paste(url, 'wrong')).page).toContain('No &lt;script&gt;');
});

test('a token that the tenant refuses is neither saved nor shown', async () => {
  const agent = await signedOut({ SUPPA_BASE_URL: proxy.url });
  proxy.on(/./, ({ headers }) => ({
    status: 401,
    body: { message: `Bad ${headers.authorization}` },
  }));
  const { status, page } = await paste((await agent.ok('login')).url, 'wrong-but-secret');
  expect([
    status,
    page.includes('wrong-but-secret'),
    existsSync(join(home, 'credentials.json')),
  ]).toEqual([400, false, false]);
});

test("another tenant's token is refused before it is sent, unless the tenant is on loopback", async () => {
  const sent = [];
  const transport = {
    exchange: async (request) => (sent.push(request), { status: 200, headers: {}, text: '[]' }),
  };
  const token = jwt({ accountId: 1, tenant: { clientUrl: 'https://other.invalid/' } });
  const at = (SUPPA_BASE_URL, more = {}) => signedOut({ SUPPA_BASE_URL, ...more }, { transport });

  const { page } = await paste((await (await at('https://ours.invalid')).ok('login')).url, token);
  expect(page).toContain('belongs to other.invalid');
  const withKey = await at('https://ours.invalid', { SUPPA_API_KEY: token });
  expect((await withKey.fails('list_entities')).code).toBe('refused_by_policy');
  expect(sent).toEqual([]);
  for (const url of ['https://OTHER.invalid', 'http://localhost:9'])
    await (await at(url, { SUPPA_API_KEY: token })).ok('list_entities');
  expect(sent).toHaveLength(2);
});

test('an alias cannot be taken from another tenant', async () => {
  const agent = await signedOut();
  await paste((await agent.ok('login', { alias: 'work' })).url, tenant.sandbox.token);
  expect((await agent.fails('login', { tenant: proxy.url, alias: 'Work' })).message).toContain(
    tenant.sandbox.url,
  );
});

test('login says when the environment outranks it', async () => {
  expect((await tenant.call('login')).notes).toContain('SUPPA_API_KEY');
  expect((await tenant.call('login', { tenant: proxy.url })).notes).toContain(
    'as SUPPA_BASE_URL says',
  );
});

test('without a keychain, login fails at once and names the way out', async () => {
  const credentials = new Keychain('test', () => Promise.reject(new Error('no D-Bus')));
  const agent = await signedOut({}, { ports: { credentials } });
  expect((await agent.fails('login')).next).toContain('SUPPA_CREDENTIAL_STORE=file');
  expect((await agent.ok('health_check')).checks).toContainEqual(
    expect.objectContaining({ check: 'store', status: 'failed' }),
  );
});

test('a cookie line with both tokens gives a sign-in that renews', async () => {
  const { accessToken, refreshToken } = await tenant.signIn(2);
  const agent = await signedOut();
  const { url } = await agent.ok('login');
  expect((await paste(url, `refreshToken=${refreshToken}`)).page).toContain('That is refreshToken');
  expect(tenant.requests).toEqual([]);
  await paste(url, `Cookie: refreshToken=${refreshToken}; lang=uk; accessToken=${accessToken}`);
  expect(await credentialFile(home).read(tenant.sandbox.url)).toEqual({
    accessToken,
    refreshToken,
  });
  tenant.clock.advance(20 * 60_000);
  expect((await agent.ok('get_me')).id).toBe(2);
});

test.each([
  [answers(401), 'Suppa did not accept this token'],
  [answers(500), 'Suppa answered with an error'],
  [({ response }) => void response.destroy(), 'Suppa could not be reached'],
])('a failed check is worded for a person (%#)', async (fault, words) => {
  const agent = await signedOut({ SUPPA_BASE_URL: proxy.url, SUPPA_RETRY_COUNT: '0' });
  proxy.on(/./, fault);
  const { page } = await paste((await agent.ok('login')).url, tenant.sandbox.token);
  expect(page).toContain(`role="alert">${words}`);
  expect(page).not.toMatch(/Call login|SUPPA_API_KEY/);
});
