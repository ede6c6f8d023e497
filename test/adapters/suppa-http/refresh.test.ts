import { beforeEach, expect, test } from '@jest/globals';
import { credentialFile } from '../../../src/adapters/driven/home-files/credential-file.js';
import { answers, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { MemoryLogger } from '../../support/memory-logger.js';
import { useFolders } from '../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();
const MINUTE = 60_000;
let agent, store, credential, logger;

beforeEach(async () => {
  const SUPPA_MCP_HOME = newFolder();
  [store, credential, logger] = [
    credentialFile(SUPPA_MCP_HOME),
    await tenant.signIn(),
    new MemoryLogger('debug'),
  ];
  await store.write(proxy.url, credential);
  agent = await proxy.connect({ SUPPA_API_KEY: undefined, SUPPA_MCP_HOME }, { ports: { logger } });
});

test('a token is renewed shortly before it expires, once for many calls', async () => {
  await agent.ok('get_me');
  expect(proxy.count(/refresh/)).toBe(0);
  tenant.clock.advance(14.5 * MINUTE);
  proxy.seen.length = 0;
  await Promise.all(Array.from({ length: 20 }, () => agent.ok('get_me')));
  expect(proxy.count(/refresh/)).toBe(1);
  expect(JSON.stringify(proxy.seen)).not.toContain(credential.accessToken);
  expect((await store.read(proxy.url)).refreshToken).not.toBe(credential.refreshToken);
});

test('after a 401 a write is sent again with a new token, and applied once', async () => {
  proxy.on(/insert/, answers(401), 1);
  await agent.ok('create_task', { title: 'Once' });
  expect([proxy.count(/refresh/), tenant.writes().length]).toEqual([1, 1]);
});

test('a second 401 ends the call', async () => {
  proxy.on(/core/, answers(401));
  expect((await agent.fails('list_entities')).code).toBe('unauthorized');
  expect([proxy.count(/refresh/), proxy.count(/core/)]).toEqual([1, 2]);
});

test('a refresh that fails early leaves the call its still valid token', async () => {
  tenant.clock.advance(14.5 * MINUTE);
  proxy.on(/refresh/, answers(500));
  expect((await agent.ok('get_me')).id).toBe(1);
  expect([proxy.count(/refresh/), await store.read(proxy.url)]).toEqual([1, credential]);
});

test.each([
  [401, /login/],
  [404, /login.*SUPPA_BASE_URL/],
])('a refresh answered %i says what to do, and shows no token', async (status, next) => {
  tenant.clock.advance(20 * MINUTE);
  proxy.on(/refresh/, ({ headers }) => ({ status, body: { message: `No ${headers.cookie}` } }));
  const error = await agent.fails('get_me');
  expect(error).toMatchObject({ code: 'unauthorized', next: expect.stringMatching(next) });
  expect(JSON.stringify([error, logger.lines])).not.toContain(credential.refreshToken);
});

test('cancelling a call does not lose the token that its refresh brings', async () => {
  tenant.clock.advance(20 * MINUTE);
  const controller = new AbortController();
  proxy.on(/refresh/, async ({ forward }) => (controller.abort(), forward()));
  await expect(agent.call('get_me', {}, { signal: controller.signal })).rejects.toThrow();
  expect((await agent.ok('get_me')).id).toBe(1);
  expect(proxy.count(/refresh/)).toBe(1);
});

/** Renews once, to this reply, on a tenant that takes any token. */
async function renewTo(body, cookies = []) {
  tenant.clock.advance(20 * MINUTE);
  proxy.on(/refresh/, answers(201, body, { 'set-cookie': cookies }));
  proxy.on(/schema/, answers(200, []));
  return agent.call('health_check');
}

test.each([
  [{ accessToken: 'a', refreshToken: 'r' }, [], { refreshToken: 'r' }],
  [{ access_token: 'a', refresh_token: 'r' }, ['accessToken=b'], { refreshToken: 'r' }],
  [
    '',
    [
      'xaccessToken=b',
      'accessToken=a; Path=/',
      'refreshToken=s%3Ar=; HttpOnly',
      'refreshToken=; Path=/old',
    ],
    { refreshToken: 's%3Ar=' },
  ],
  [
    { access: { token: 'a', expiredAt: 'soon' }, refresh: null },
    ['refreshToken=r'],
    { refreshToken: 'r' },
  ],
  [
    {
      access: { token: 'a', expiredAt: '2027-01-20T12:00:00' },
      refresh: { token: 'r', expiredAt: '2027-02-01T12:00:00+02:00' },
    },
    [],
    {
      refreshToken: 'r',
      expiresAt: '2027-01-20T12:00:00.000Z',
      refreshExpiresAt: '2027-02-01T10:00:00.000Z',
    },
  ],
])('the tokens are read from %j and %j', async (body, cookies, rest) => {
  await renewTo(body, cookies);
  expect(await store.read(proxy.url)).toEqual({ accessToken: 'a', ...rest });
});

test('a token that does not tell its expiry is renewed at the stated one', async () => {
  await renewTo({ access: { token: 'opaque', expiredAt: '2027-01-20T11:00:00Z' } });
  tenant.clock.advance(38 * MINUTE);
  await agent.ok('health_check');
  expect(proxy.count(/refresh/)).toBe(1);
  expect((await agent.ok('list_tenants'))[0].expires_at).toBe('2027-01-20T11:00:00.000Z');
  tenant.clock.advance(1.5 * MINUTE);
  await agent.ok('health_check');
  expect(proxy.count(/refresh/)).toBe(2);
});

test('a reply with no access token is a failure, and changes nothing', async () => {
  const { value, text } = await renewTo({ ok: true });
  expect([value.passed, await store.read(proxy.url)]).toEqual([false, credential]);
  expect(text).toContain('no access token');
});
