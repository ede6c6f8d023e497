import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import * as current from '@modelcontextprotocol/client';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Redis } from 'ioredis';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { suppaCommand } from '../support/command.js';
import { useFaultProxy } from '../support/fault-proxy.js';
import { changeIdIn, useTenant } from '../support/harness.js';
import { formBrowser, newHost, signInHost } from '../support/oauth-host.js';
import { childEnv, jsonLines, until, useFolders } from '../support/programs.js';
import { REDIS_SERVER, startRedis } from '../support/redis.js';
import { clientOf, CURRENT, ERAS } from '../support/replicas.js';
import { startBalancer, startReplica } from '../support/team.js';

const tenant = useTenant({ now: () => new Date() });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const clockFile = join(folder(), 'clock');
const [EARLIER] = ERAS;
const [FIRST_SECRET, NEXT_SECRET] = ['first', 'next'].map((one) => one.padEnd(32, ' secret'));
const MINUTE = 60_000;

const moveClock = (ms) => writeFileSync(clockFile, String(ms));
beforeEach(() => moveClock(0));

/** Replicas on a Redis of their own, or one server on its folder. */
function useTeam(count) {
  const [home, audit] = [folder(), join(folder(), 'audit.jsonl')];
  const team = { home, audit: () => jsonLines(audit), clients: [] };
  team.restart = async (variables) => {
    await Promise.all(team.front.replicas.splice(0).map((replica) => replica.stop('SIGKILL')));
    team.settings = {
      SUPPA_BASE_URL: proxy.url,
      SUPPA_PUBLIC_URL: team.front.origin,
      SUPPA_MCP_HOME: home,
      SUPPA_AUDIT_LOG: audit,
      SUPPA_REDIS_URL: team.redis?.url,
      ...variables,
    };
    const clock = {
      NODE_OPTIONS: `--require "${resolve('test/support/moved-clock.cjs')}"`,
      CLOCK_FILE: clockFile,
    };
    const start = () => startReplica(childEnv({ ...team.settings, ...clock }, home), home);
    team.front.replicas.push(...(await Promise.all(Array.from({ length: count }, start))));
  };
  team.signIn = (user = 1, options = {}) =>
    signInHost(team.url, tenant.sandbox.tokenFor(user, new Date(4e12)), options);
  team.connect = async (authProvider, era = EARLIER, options = {}) => {
    const agent = clientOf(era);
    const Transport =
      era === CURRENT ? current.StreamableHTTPClientTransport : StreamableHTTPClientTransport;
    await agent.client.connect(new Transport(new URL(team.url), { authProvider, ...options }));
    team.clients.push(agent.client);
    return agent;
  };
  /** What each replica answers to this host's token. */
  team.statuses = ({ kept }) =>
    Promise.all(
      team.front.replicas.map(async ({ port }) => {
        const headers = { authorization: `Bearer ${kept.tokens.access_token}` };
        return (await fetch(`http://127.0.0.1:${port}/mcp`, { headers })).status;
      }),
    ).then((all) => [...new Set(all.map((status) => (status === 405 ? 'in' : status)))]);
  team.suppa = (...argv) => suppaCommand(['team', ...argv], { env: team.settings, cwd: home });
  team.stored = async () => {
    if (!team.redis)
      return readdirSync(join(home, 'team'), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))
        .join();
    const redis = new Redis(team.redis.url);
    return (await redis.mget(await redis.keys('*')).finally(() => redis.disconnect())).join();
  };
  beforeAll(async () => {
    moveClock(0);
    team.front = await startBalancer();
    team.url = `${team.front.origin}/mcp`;
    if (count > 1) team.redis = await startRedis();
    await team.restart(count > 1 ? { SUPPA_HTTP_SECRET: FIRST_SECRET } : {});
  });
  afterAll(async () => {
    await Promise.all(team.clients.map((client) => client.close()));
    await team.front.stop();
    await team.redis?.stop();
  });
  return team;
}

function testAdministration(team) {
  test('an administrator sees who is connected, ends an access, blocks and lets back in', async () => {
    const [laptop, phone] = [await team.signIn(3), await team.signIn(3, { access: 'read' })];
    const colleague = await team.signIn(2, { access: 'admin' });
    await team.statuses(laptop);
    const rowsOf = async (id) => (await team.suppa('list')).json().filter((row) => row.id === id);
    const { fullName: person } = await tenant.row('Users', 3, { fullName: true });
    const connected = { person, id: '3', host: 'Test host', connected: expect.any(String) };
    expect(await rowsOf('3')).toEqual(
      expect.arrayContaining([
        { ...connected, access: 'write', last_use: expect.stringMatching(/^20/) },
        { ...connected, access: 'read', last_use: null },
      ]),
    );

    const preview = await team.suppa('revoke', person);
    expect([preview.code, preview.json().length]).toEqual([1, 2]);
    expect((await team.suppa('revoke', person.split(' ')[0], '--confirm')).code).not.toBe(0);
    expect(await team.statuses(laptop)).toEqual(['in']);

    expect((await team.suppa('revoke', person.toUpperCase(), '--block', '--confirm')).code).toBe(0);
    expect(await Promise.all([laptop, phone, colleague].map(team.statuses))).toEqual([
      [401],
      [401],
      ['in'],
    ]);
    expect(await rowsOf('3')).toMatchObject([{ access: 'blocked' }]);
    expect((await team.suppa('revoke', '3', '--confirm')).stderr).toContain('cannot sign in');
    const again = newHost();
    await expect(team.connect(again)).rejects.toThrow('Unauthorized');
    const visit = formBrowser(team.front.origin);
    const paste = { step: 'paste', token: tenant.sandbox.tokenFor(3) };
    expect((await visit((await visit(again.kept.link)).url, paste)).page).toContain('has blocked');

    expect((await team.suppa('unblock', '3', '--confirm')).code).toBe(0);
    expect(await team.statuses(await team.signIn(3))).toEqual(['in']);
    expect(await team.statuses(laptop)).toEqual([401]);
    const lines = team.audit().filter(({ user, operation }) => `${operation}${user}` === 'team3');
    expect(lines.map(({ action, outcome }) => `${action} ${outcome}`)).toEqual([
      ...['sign_in ok', 'grant write', 'sign_in ok', 'grant read', 'block ok'],
      ...['revoke revoked_by_administrator', 'revoke revoked_by_administrator'],
      ...['sign_in blocked', 'unblock ok', 'sign_in ok', 'grant write'],
    ]);
    expect(lines[1]).toMatchObject({ person, host: 'Test host' });
  });

  test('with other settings than the server has, the list is an error and not empty', async () => {
    const env = { ...team.settings, SUPPA_PUBLIC_URL: 'https://other.test' };
    const { code, stderr } = await suppaCommand(['team', 'list'], { env, cwd: team.home });
    expect([code, stderr]).toEqual([2, expect.stringContaining('No team server has run')]);
  });

  test('old values are stored encrypted, and a new secret signs nobody out and loses no undo', async () => {
    const host = await team.signIn();
    const agent = await team.connect(host);
    const change = { task_id: 1, title: 'Таємна назва' };
    const { preview_id } = await agent.ok('update_task', change);
    const { notes } = await agent.call('update_task', { ...change, confirm: true, preview_id });
    expect(await team.stored()).not.toMatch(/Таємна|Launch the new|update_task/);

    const { SUPPA_HTTP_SECRET: SUPPA_HTTP_OLD_SECRET } = team.settings;
    await team.restart({
      SUPPA_HTTP_SECRET: NEXT_SECRET,
      SUPPA_PUBLIC_URL: 'https://mistyped.test',
    });
    expect(team.front.replicas.flatMap(({ log }) => log).join()).toContain('SUPPA_HTTP_OLD_SECRET');
    await team.restart({ SUPPA_HTTP_SECRET: NEXT_SECRET, SUPPA_HTTP_OLD_SECRET });
    await team.restart({ SUPPA_HTTP_SECRET: NEXT_SECRET });
    moveClock(61 * MINUTE);
    const undo = { change_id: changeIdIn(notes), confirm: true };
    expect((await agent.ok('undo', undo)).undone).toBe(true);
    expect((await tenant.row('Tasks', 1, { title: true })).title).toBe('Launch the new home page');
  });
}

describe('one server on its folder', () => testAdministration(useTeam(1)));

(REDIS_SERVER ? describe : describe.skip)('two replicas on Redis', () => {
  const team = useTeam(2);

  test.each(ERAS)('after each hour, five calls at once of %s all go through', async (era) => {
    const host = await team.signIn();
    const agent = await team.connect(host, era);
    delete host.kept.link;
    for (const hours of [1, 2, 3]) {
      const served = team.front.replicas.map((replica) => replica.served);
      moveClock(hours * 61 * MINUTE);
      expect(await team.statuses(host)).toEqual([401]);
      const people = await Promise.all([1, 2, 3, 4, 5].map(() => agent.ok('get_me')));
      expect(people.map(({ id }) => id)).toEqual([1, 1, 1, 1, 1]);
      team.front.replicas.forEach((one, at) => expect(one.served).toBeGreaterThan(served[at] + 4));
    }
    expect(host.kept.link).toBeUndefined();
  });

  test('a refresh token may be repeated for a minute, and after that it is theft', async () => {
    const host = await team.signIn();
    const { client, tokens } = host.kept;
    async function refresh({ refresh_token }) {
      const fields = { grant_type: 'refresh_token', client_id: client.client_id, refresh_token };
      const request = { method: 'POST', body: new URLSearchParams(fields) };
      return (await fetch(`${team.front.origin}/oauth/token`, request)).json();
    }
    const next = await refresh(tokens);
    expect(next.refresh_token).not.toBe(tokens.refresh_token);
    moveClock(40_000);
    expect(await refresh(tokens)).toHaveProperty('access_token');
    moveClock(65_000);
    expect((await refresh(tokens)).error).toBe('invalid_grant');
    expect((await refresh(next)).error).toBe('invalid_grant');
    expect(await team.statuses({ kept: { tokens: next } })).toEqual([401]);
    expect(team.audit().at(-1)).toMatchObject({ action: 'revoke', outcome: 'token_reused' });
  });

  test.each([
    ['a notification stops', EARLIER, 'cancel', true],
    ['a dropped connection does not stop', EARLIER, 'drop', false],
    ['a closed stream stops', CURRENT, 'cancel', true],
  ])('%s a batch of %s', async (_what, era, how, isStopped) => {
    const line = new AbortController();
    const dropping = (url, init) => fetch(url, { ...init, signal: line.signal });
    const host = await team.signIn();
    const agent = await team.connect(host, era, how === 'drop' ? { fetch: dropping } : {});
    const rows = Array.from({ length: 40 }, (_row, at) => `${at + 1},Змінено ${at}`);
    const args = {
      entity_name: 'Deals',
      key_fields: 'id',
      content: `id,title\n${rows.join('\n')}`,
    };
    const { preview_id } = await agent.ok('import_records', args);
    proxy.on(/update/, ({ forward }) => setTimeout(150).then(() => forward()));
    const apply = { ...args, confirm: true, preview_id };
    const call = agent.call('import_records', apply, how === 'cancel' ? line : undefined);
    await until(() => proxy.count(/update/) > 0);
    line.abort();
    await expect(call).rejects.toThrow();

    const redis = new Redis(team.redis.url);
    await until(async () => (await redis.keys('*:journal:*:open:*')).length === 0);
    redis.disconnect();
    const written = proxy.count(/update/);
    expect(isStopped ? written < 40 : written === 40).toBe(true);
  });

  testAdministration(team);

  test('while Redis is away, a person sees a page, and a host keeps its sign-in', async () => {
    const [host, newcomer] = [await team.signIn(), newHost()];
    await expect(team.connect(newcomer)).rejects.toThrow('Unauthorized');
    await team.redis.stop();
    const { status, page } = await formBrowser(team.front.origin)(newcomer.kept.link);
    expect([status, page]).toEqual([503, expect.stringMatching(/^<!doctype html>/i)]);
    expect(await team.statuses(host)).toEqual([503]);
  });
});
