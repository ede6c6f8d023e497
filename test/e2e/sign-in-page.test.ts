import { expect, test } from '@jest/globals';
import { CHROMIUM, useBrowser } from '../support/browser.js';
import { useTenant } from '../support/harness.js';
import { useFolders, withServer } from '../support/programs.js';

const tenant = useTenant({ now: () => new Date() });
const newFolder = useFolders();
const newTab = useBrowser();
const inBrowser = CHROMIUM ? test : test.skip;

const signIn = (steps, prepare = undefined) =>
  withServer({ env: { SUPPA_BASE_URL: tenant.sandbox.url }, cwd: newFolder() }, async (agent) => {
    const tab = await newTab();
    const link = new URL((await agent.ok('login')).url);
    await prepare?.(tab);
    await tab.goto(link.href);
    await steps(tab, agent, link);
    await tab.getByText('as Олена Коваль').waitFor();
    expect(new URL(tab.url()).search).toBe('');
    expect((await agent.ok('get_me')).id).toBe(1);
  });

inBrowser("signing in with Google, which learns the page's origin and not its secret", () =>
  signIn(async (tab, _agent, link) => {
    const [popup] = await Promise.all([
      tab.waitForEvent('popup'),
      tab.getByRole('button', { name: 'Sign in with Google' }).click(),
    ]);
    expect(await tab.getByRole('alert').count()).toBe(0);
    await popup.getByRole('button', { name: /Continue as/ }).click();
    expect(tenant.requests[0]).toMatchObject({
      path: '/sandbox/gsi/client',
      headers: { referer: `${link.origin}/` },
    });
    expect(JSON.stringify(tenant.requests)).not.toContain(link.searchParams.get('state'));
  }),
);

inBrowser('when the button does not load, the page and diagnostics say so', () =>
  signIn(
    async (tab, agent) => {
      expect(await tab.getByRole('alert').innerText()).toMatch(/did not load.*Paste a token/);
      await tab.waitForLoadState('networkidle');
      expect((await agent.ok('diagnostics')).checks).toContainEqual(
        expect.objectContaining({
          check: 'sign-in',
          status: 'warning',
          detail: expect.stringContaining('did not load'),
        }),
      );
      await tab.getByLabel('Paste it here').fill(tenant.sandbox.token);
      await tab.getByRole('button', { name: 'Save' }).click();
    },
    (tab) => tab.route('**/gsi/client', (route) => route.abort()),
  ),
);

inBrowser('pasting the cookie, after a wrong try', () =>
  signIn(async (tab) => {
    for (const token of ['not-the-token', tenant.sandbox.token]) {
      await tab.getByLabel('Paste it here').fill(token);
      await tab.getByRole('button', { name: 'Save' }).click();
      if (token === 'not-the-token')
        expect(await tab.getByRole('alert').innerText()).toContain('not saved');
    }
  }),
);
