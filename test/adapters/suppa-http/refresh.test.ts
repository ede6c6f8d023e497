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
  [404, /login.*routes\.refresh/],
])('a refresh answered %i says what to do, and shows no token', async (status, next) => {
  tenant.clock.advance(20 * MINUTE);
  proxy.on(/refresh/, ({ body }) => ({ status, body: { message: `No ${body.refreshToken}` } }));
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
