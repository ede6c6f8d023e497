import { once } from 'node:events';
import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { isFree } from '../../../../src/adapters/driven/sign-in-page/localhost.js';
import { describe, expect, test } from '@jest/globals';
import { credentialFile } from '../../../../src/adapters/driven/home-files/credential-file.js';
import { useTenant } from '../../../support/harness.js';
import { MemoryLogger } from '../../../support/memory-logger.js';
import { useFolders } from '../../../support/programs.js';
import { googleToken, handIn, paste } from '../../../support/sign-in.js';

const CLIENT = 'ours.apps.googleusercontent.com';
const MINUTE = 60_000;
const newFolder = useFolders();

async function signedOut(tenant, variables = {}, ports = {}) {
  const SUPPA_MCP_HOME = newFolder();
  const agent = await tenant.connect(
    { SUPPA_API_KEY: undefined, SUPPA_GOOGLE_CLIENT_ID: CLIENT, SUPPA_MCP_HOME, ...variables },
    { ports },
  );
  return { agent, stored: () => credentialFile(SUPPA_MCP_HOME).read(tenant.sandbox.url) };
}

describe.each([
  [[], 3],
  [['tokens-in-cookies'], 3],
  [['refresh-token-stays'], 1],
  [['tokens-in-cookies', 'refresh-token-stays'], 1],
])('with the dialects %j', (dialects, distinctRefreshTokens) => {
  const tenant = useTenant({ dialects });

  test('a Google token signs its owner in, and renewals keep them so', async () => {
    const logger = new MemoryLogger('debug');
    const { agent, stored } = await signedOut(tenant, {}, { logger });
    const token = await googleToken(tenant.sandbox.url, CLIENT, 2);
    const { status, page } = await handIn((await agent.ok('login')).url, token);
    expect(status).toBe(200);
    expect(tenant.requests[1]).toMatchObject({
      path: '/api/auth/accounts/oauth2',
      body: { token, clientId: CLIENT, clientUrl: tenant.sandbox.url.replace('http://', '') },
    });

    const held = [await stored()];
    for (const before of [0, 1]) {
      tenant.clock.advance(20 * MINUTE);
      tenant.requests.length = 0;
      expect((await agent.ok('get_me')).id).toBe(2);
      const [{ path, body, headers }] = tenant.requests;
      expect([path, body, headers.cookie, headers.authorization]).toEqual([
        '/api/auth/accounts/refresh-token',
        undefined,
        `refreshToken=${held[before].refreshToken}`,
        undefined,
      ]);
      held.push(await stored());
    }
    expect(new Set(held.map((one) => one.refreshToken)).size).toBe(distinctRefreshTokens);
    const shown = JSON.stringify([page, logger.lines, await agent.call('diagnostics')]);
    expect(shown).not.toMatch(/eyJ|sandbox_refresh/);
  });
});

describe('what stands in the way', () => {
  const tenant = useTenant();
  const outlook = async (agent) =>
    (await agent.ok('diagnostics', { deep: false })).checks.filter(
      ({ check }) => check === 'sign-in',
    );

  test.each([
    ['another client', 'theirs', 1],
    ['an unknown account', CLIENT, 9999],
  ])('a token of %s saves nothing, and the link still works', async (_name, client, user) => {
    const { agent, stored } = await signedOut(tenant);
    const { url } = await agent.ok('login');
    const { status, page } = await handIn(url, await googleToken(tenant.sandbox.url, client, user));
    expect([status, await stored()]).toEqual([400, undefined]);
    expect(page).toMatch(/did not accept this Google sign-in.*Choose the Google account/);
    expect((await handIn(url, await googleToken(tenant.sandbox.url, CLIENT))).status).toBe(200);
  });

  test("a real tenant's page has Google's script and headers, and a sandbox's has its own", async () => {
    const pageOf = async (variables) => {
      const { agent } = await signedOut(tenant, {
        SUPPA_GOOGLE_CLIENT_ID: undefined,
        ...variables,
      });
      const reply = await fetch((await agent.ok('login')).url);
      return { url: reply.url, text: await reply.text(), ...Object.fromEntries(reply.headers) };
    };
    const google = 'https://accounts.google.com/gsi/';
    const real = await pageOf({ SUPPA_BASE_URL: 'https://ours.invalid' });
    expect(real).toMatchObject({
      url: expect.stringMatching(/^http:\/\/localhost:/),
      text: expect.stringMatching(
        /data-script="https:\/\/accounts.google.com\/gsi\/client"\s+data-client="294101885657-/,
      ),
      'cross-origin-opener-policy': 'same-origin-allow-popups',
      'referrer-policy': 'no-referrer-when-downgrade',
    });
    expect(real['content-security-policy'].split('; ')).toEqual(
      expect.arrayContaining([
        expect.stringMatching(`^script-src ('sha256-\\S+' )+${google}client$`),
        `style-src 'unsafe-inline' ${google}style`,
        `frame-src ${google}`,
        `connect-src 'self' ${google}`,
      ]),
    );
    expect(JSON.stringify(await pageOf({}))).not.toContain('accounts.google.com');
  });

  const hasIpv6 = Object.values(networkInterfaces())
    .flat()
    .some(({ address }) => address === '::1');

  test.each(hasIpv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1'])(
    'with the port taken at %s, the page and diagnostics say so, and pasting works',
    async (address) => {
      const other = createServer().unref();
      // Below the ports that the system hands out, which another test's connection could take.
      let port = 20_000 + (process.pid % 10_000);
      while (!(await isFree(port))) port += 1;
      await once(other.listen(port, address), 'listening');
      const { agent } = await signedOut(tenant, { SUPPA_MCP_LOGIN_PORT: String(port) });
      const taken = `Port ${port} (SUPPA_MCP_LOGIN_PORT) is taken`;
      const { value, notes } = await agent.call('login');
      const page = await (await fetch(value.url)).text();
      expect([notes.includes(taken), page.includes(taken), page.includes('gsi/client')]).toEqual([
        true,
        true,
        false,
      ]);
      expect(await outlook(agent)).toMatchObject([
        { status: 'warning', detail: expect.stringContaining(taken) },
      ]);
      expect((await paste(value.url, tenant.sandbox.token)).status).toBe(200);

      await once(other.close(), 'close');
      const [before, { url }] = await Promise.all([outlook(agent), agent.ok('login')]);
      expect(new URL(url).origin).toBe(`http://localhost:${port}`);
      expect([...before, ...(await outlook(agent))]).toMatchObject([
        { status: 'ok' },
        { status: 'ok' },
      ]);
    },
  );

  test('a sign-in whose refresh token has run out is not said to renew', async () => {
    const { agent } = await signedOut(tenant);
    await handIn((await agent.ok('login')).url, await googleToken(tenant.sandbox.url, CLIENT));
    tenant.clock.advance(20 * MINUTE);
    expect((await agent.ok('health_check', { deep: false })).passed).toBe(true);
    tenant.clock.advance(31 * 24 * 60 * MINUTE);
    expect((await agent.ok('health_check', { deep: false })).checks.at(-1)).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('too old to be renewed'),
      next: 'Call login.',
    });
    expect((await agent.fails('get_me')).code).toBe('unauthorized');
  });

  test('the sandbox takes no scheme in clientUrl, no refresh token in a body, and no other origin', async () => {
    const { url } = tenant.sandbox;
    const post = async (route, body) => {
      const headers = { 'content-type': 'application/json' };
      return (
        await fetch(`${url}/api/auth/accounts/${route}`, {
          method: 'POST',
          headers,
          body: JSON.stringify(body),
        })
      ).status;
    };
    const token = await googleToken(url, CLIENT);
    expect([
      await post('oauth2', { token, clientId: CLIENT, clientUrl: url }),
      await post('refresh-token', await tenant.signIn()),
      (await fetch(`${url}/sandbox/gsi/select?client_id=a&origin=http://127.0.0.1:8080`)).status,
    ]).toEqual([400, 401, 400]);
  });
});
