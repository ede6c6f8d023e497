import { afterAll, beforeAll, expect, test } from '@jest/globals';
import * as current from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { CHROMIUM, continueIn, useBrowser } from '../support/browser.js';
import { useTenant } from '../support/harness.js';
import { newHost } from '../support/oauth-host.js';
import { childEnv, useFolders } from '../support/programs.js';
import { REDIS_SERVER, startRedis } from '../support/redis.js';
import { startBalancer, startReplica } from '../support/team.js';

const tenant = useTenant({ now: () => new Date() });
const folder = useFolders();
const newTab = useBrowser();
const withBoth = CHROMIUM && REDIS_SERVER ? test : test.skip;
const callback = createServer((_request, response) => response.end('Connected'));
let redis, front;

/** Each has a home of its own, so they share nothing but Redis. */
function replica() {
  const home = folder();
  const env = {
    SUPPA_BASE_URL: tenant.sandbox.url,
    SUPPA_PUBLIC_URL: front.origin,
    SUPPA_REDIS_URL: redis.url,
    SUPPA_HTTP_SECRET: 'made up for this test, and long enough',
    SUPPA_CONFIRM: 'person',
  };
  return startReplica(childEnv(env, home), home);
}

beforeAll(async () => {
  if (!CHROMIUM || !REDIS_SERVER) return;
  [redis, front] = await Promise.all([startRedis(), startBalancer()]);
  // The one origin that the stand-in for Google has listed.
  front.origin = front.origin.replace('127.0.0.1', 'localhost');
  front.replicas.push(await replica());
  await once(callback.listen(0, '127.0.0.1'), 'listening');
});
afterAll(async () => {
  callback.close();
  await front?.stop();
  await redis?.stop();
});

const INFO = { name: 'test', version: '1' };
const capabilities = { elicitation: { form: {} } };
const ERAS = {
  '2025-11-25': {
    Transport: StreamableHTTPClientTransport,
    finish: (transport, back) => transport.finishAuth(back.get('code')),
    client(person) {
      const client = new Client(INFO, { capabilities });
      client.setRequestHandler(ElicitRequestSchema, person);
      return client;
    },
  },
  '2026-07-28': {
    Transport: current.StreamableHTTPClientTransport,
    finish: (transport, back) => transport.finishAuth(back),
    client(person) {
      const versionNegotiation = { mode: { pin: '2026-07-28' } };
      const client = new current.Client(INFO, { capabilities, versionNegotiation });
      client.setRequestHandler('elicitation/create', person);
      return client;
    },
  },
};

async function withGoogle(tab) {
  const [popup] = await Promise.all([
    tab.waitForEvent('popup'),
    tab.getByRole('button', { name: 'Sign in with Google' }).click(),
  ]);
  await continueIn(popup);
}

async function byPasting(tab) {
  await tab.locator('#token').fill(`Bearer ${tenant.sandbox.token}`);
  await tab.keyboard.press('Enter');
}

async function allowInBrowser(host, signIn, width) {
  const tab = await newTab({ viewport: { width, height: 700 }, locale: 'en' });
  await tab.goto(String(host.kept.link));
  await signIn(tab);
  await tab.getByRole('radio', { name: /Read and write/ }).check();
  expect(await tab.getByRole('main').innerText()).toMatch(
    /Test host[^]*127\.0\.0\.1[^]*Олена Коваль/,
  );
  expect(await tab.evaluate('document.documentElement.scrollWidth - innerWidth')).toBe(0);
  await tab.getByRole('button', { name: 'Allow' }).dblclick();
  await tab.waitForURL(`${host.redirectUrl}?*`);
  const back = new URL(tab.url()).searchParams;
  await tab.close();
  return back;
}

withBoth.each([
  ['2025-11-25', withGoogle, 900],
  ['2026-07-28', byPasting, 360],
])(
  'a client of %s signs in, reads, writes with approval and undoes, while a replica is killed',
  async (revision, signIn, width) => {
    const era = ERAS[revision];
    front.replicas.push(await replica());
    const asked = [];
    const person = ({ params }) => {
      asked.push(params.message);
      return { action: 'accept', content: { approve: true } };
    };
    const host = newHost(`http://127.0.0.1:${callback.address().port}/callback`);
    const transport = () =>
      new era.Transport(new URL(`${front.origin}/mcp`), { authProvider: host });
    const first = transport();
    await expect(era.client(person).connect(first)).rejects.toThrow(/Unauthorized/i);
    await era.finish(first, await allowInBrowser(host, signIn, width));

    const client = era.client(person);
    await client.connect(transport());
    const call = async (name, args) =>
      JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
    const title = async () => (await tenant.row('Tasks', 5, { title: true })).title;
    expect((await call('search', { query: 'redirect loop' })).results[0].title).toContain('login');
    expect((await call('suppa_update_task', { task_id: 5, title: 'Нова', confirm: true })).id).toBe(
      5,
    );
    expect(await title()).toBe('Нова');

    const [killed, survivor] = front.replicas.slice(-2);
    expect(Math.min(killed.served, survivor.served)).toBeGreaterThan(0);
    await killed.stop('SIGKILL');
    expect((await call('suppa_undo', { confirm: true })).undone).toBe(true);
    expect(await title()).toBe('Fix the login redirect loop');
    expect(asked).toEqual([
      expect.stringContaining('Fix the login redirect loop → Нова'),
      expect.stringContaining('Нова → Fix the login redirect loop'),
    ]);
    await client.close();
  },
);
