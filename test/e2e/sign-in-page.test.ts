import { expect, test } from '@jest/globals';
import { CHROMIUM, useBrowser } from '../support/browser.js';
import { useTenant } from '../support/harness.js';
import { useFolders, withServer } from '../support/programs.js';

const tenant = useTenant({ now: () => new Date() });
const newFolder = useFolders();
const newTab = useBrowser();
const inBrowser = CHROMIUM ? test : test.skip;

const signIn = (steps) =>
  withServer({ env: { SUPPA_BASE_URL: tenant.sandbox.url }, cwd: newFolder() }, async (agent) => {
    const tab = await newTab();
    await tab.goto((await agent.ok('login')).url);
    await steps(tab);
    await tab.getByText('as Олена Коваль').waitFor();
    expect(new URL(tab.url()).search).toBe('');
    expect((await agent.ok('get_me')).id).toBe(1);
  });

inBrowser('signing in with Google', () =>
  signIn(async (tab) => {
    await tab.getByRole('link', { name: 'Sign in with Google' }).click();
    await tab.getByRole('link', { name: /Continue as/ }).click();
  }),
);

inBrowser('pasting the cookie, after a wrong try', () =>
  signIn(async (tab) => {
    for (const token of ['not-the-token', tenant.sandbox.token]) {
      await tab.getByLabel('Paste it here').fill(token);
      await tab.getByRole('button').click();
      if (token === 'not-the-token')
        expect(await tab.getByRole('alert').innerText()).toContain('not saved');
    }
  }),
);
