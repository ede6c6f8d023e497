import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { auth } from '@modelcontextprotocol/sdk/client/auth.js';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { CHROMIUM, useBrowser } from '../support/browser.js';
import { hangs, useFaultProxy } from '../support/fault-proxy.js';
import { useTenant } from '../support/harness.js';
import { newHost } from '../support/oauth-host.js';
import { childEnv, until, useFolders } from '../support/programs.js';
import { startBalancer, startReplica } from '../support/team.js';

const tenant = useTenant({ now: () => new Date() });
const proxy = useFaultProxy(tenant);
const home = useFolders()();
const newTab = useBrowser();
const inBrowser = CHROMIUM ? test : test.skip;
const callback = createServer((_request, response) => response.end('Connected'));
let front;

beforeAll(async () => {
  front = await startBalancer();
  const env = { SUPPA_BASE_URL: proxy.url, SUPPA_PUBLIC_URL: front.origin, SUPPA_MCP_HOME: home };
  front.replicas.push(await startReplica(childEnv(env, home), home));
  await once(callback.listen(0, '127.0.0.1'), 'listening');
});
afterAll(() => (callback.close(), front.stop()));

async function open() {
  const host = newHost(`http://127.0.0.1:${callback.address().port}/callback`);
  await auth(host, { serverUrl: `${front.origin}/mcp` });
  const tab = await newTab({ locale: 'en' });
  await tab.goto(String(host.kept.link));
  return { host, tab };
}

async function paste(tab, token) {
  await tab.locator('#token').fill(token);
  await tab.keyboard.press('Enter');
}
const shows = (tab, text) => tab.getByRole('main').filter({ hasText: text }).waitFor();

inBrowser(
  'Back and Reload send no form again, and the choice outlives a change of language',
  async () => {
    const { host, tab } = await open();
    const posts = [];
    tab.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
    await paste(tab, 'not-the-token');
    await shows(tab, 'did not accept this token');
    await tab.reload();
    await paste(tab, tenant.sandbox.integratorKey);
    await tab.getByRole('radio', { name: /administer/ }).check();
    await tab.getByRole('link', { name: 'Українська' }).click();
    await shows(tab, 'ключ інтегратора');
    expect(await tab.getByRole('radio', { name: /адмініструвати/ }).isChecked()).toBe(true);
    await tab.goBack();
    await shows(tab, 'an integrator key');
    expect(posts.length).toBe(2);

    await tab.goForward();
    await tab.getByRole('button', { name: 'Надати' }).click();
    await tab.waitForURL(`${host.redirectUrl}?*`);
    const authorizationCode = new URL(tab.url()).searchParams.get('code');
    await auth(host, { serverUrl: `${front.origin}/mcp`, authorizationCode });
    expect(host.kept.tokens.scope).toBe('read write admin');
  },
);

inBrowser('Save shows that it is at work, and works again after Stop', async () => {
  const { tab } = await open();
  proxy.on(/api/, hangs, 1);
  await tab.locator('#token').fill(tenant.sandbox.token);
  // In one script, since the driver waits for a page that is loading.
  const statuses = await tab.evaluate(`(async () => {
    const { form } = document.getElementById('token');
    const status = () => form.querySelector('[role=status]').textContent;
    form.requestSubmit();
    await new Promise((resolve) => setTimeout(resolve, 500));
    const busy = status();
    stop();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return [busy, status()];
  })()`);
  expect(statuses).toEqual(['Checking…', '']);
  await until(() => proxy.seen.length > 0);
  await tab.getByRole('button', { name: 'Save' }).click();
  await shows(tab, 'Олена Коваль');
});

inBrowser('Allow connects nobody once another tab has signed in as someone else', async () => {
  const { tab } = await open();
  await paste(tab, tenant.sandbox.token);
  await shows(tab, 'Олена Коваль');
  const [other] = await Promise.all([
    tab.waitForEvent('popup'),
    tab.evaluate('void open(location)'),
  ]);
  await other.locator('[value=sign-out]').click();
  await paste(other, tenant.sandbox.tokenFor(2));
  const { fullName } = await tenant.row('Users', 2, { fullName: true });
  await shows(other, fullName);

  await tab.getByRole('button', { name: 'Allow' }).click();
  expect(await tab.getByRole('alert').innerText()).toContain('Nothing was allowed');
  await shows(tab, fullName);
  expect(new URL(tab.url()).origin).toBe(front.origin);
});
