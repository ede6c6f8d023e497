import { describe, expect, test } from '@jest/globals';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { CHROMIUM, continueIn, useBrowser } from '../support/browser.js';
import { useTenant } from '../support/harness.js';
import { bin, start, useFolders } from '../support/programs.js';

const tenant = useTenant({ now: () => new Date() });
const newFolder = useFolders();
const newTab = useBrowser();
const inBrowser = CHROMIUM ? test : test.skip;

const heading = (tab, name) => tab.getByRole('heading', { name, level: 1 }).waitFor();
const field = (tab) => tab.locator('#token');
const focused = (tab) =>
  tab.evaluate('document.activeElement.id || document.activeElement.innerText');
const overflow = (tab) => tab.evaluate('document.documentElement.scrollWidth - innerWidth');

async function signIn(options, steps, prepare = undefined) {
  const agent = await tenant.connect({ SUPPA_API_KEY: undefined, SUPPA_MCP_HOME: newFolder() });
  const tab = await newTab(options);
  const link = new URL((await agent.ok('login')).url);
  await prepare?.(tab);
  await tab.goto(link.href);
  await steps(tab, agent, link);
  await tab.getByRole('main').filter({ hasText: 'Олена Коваль' }).waitFor();
  await tab.waitForURL(/^http:\/\/localhost:\d+\/(\?lang=\w\w)?(#\w\w)?$/);
  expect(await overflow(tab)).toBe(0);
  expect((await agent.ok('get_me')).id).toBe(1);
  await tab.close();
}

describe.each([
  [360, 'dark', 'uk-UA', ['English', 'не прийняла цей токен', 'Зберегти токен', 'Ви ввійшли']],
  [
    900,
    'light',
    'en-GB',
    ['Українська', 'did not accept this token', 'Save the token', 'You are signed in'],
  ],
])('at %i px, %s, in %s', (width, colorScheme, locale, [otherLanguage, refused, save, done]) => {
  const options = { viewport: { width, height: 700 }, colorScheme, locale };

  inBrowser("signing in with Google, which learns the page's origin and not its secret", () =>
    signIn(options, async (tab, _agent, link) => {
      const [popup] = await Promise.all([
        tab.waitForEvent('popup'),
        tab.getByRole('button', { name: 'Sign in with Google' }).press('Enter'),
      ]);
      expect(await tab.getByRole('alert').count()).toBe(0);
      await continueIn(popup);
      expect(tenant.requests[0]).toMatchObject({
        path: expect.stringContaining('/sandbox/gsi/client'),
        headers: { referer: `${link.origin}/` },
      });
      expect(JSON.stringify(tenant.requests)).not.toContain(link.searchParams.get('state'));
    }),
  );

  inBrowser('pasting by keyboard, with a wrong try and a double click', () =>
    signIn(options, async (tab) => {
      await tab.getByRole('button', { name: 'Sign in with Google' }).waitFor();
      const stops = [];
      while (stops.length < 5) stops.push(await tab.keyboard.press('Tab').then(() => focused(tab)));
      expect([stops[0], ...stops.slice(3)]).toEqual([otherLanguage, tenant.sandbox.url, 'token']);
      await tab.keyboard.insertText('not-the-token');
      await tab.keyboard.press('Enter');
      expect(await tab.getByRole('alert').innerText()).toContain(refused);
      await tab.locator('#token:focus').waitFor();
      expect(await overflow(tab)).toBe(0);

      await tab.keyboard.insertText(`lang=uk; accessToken=«${tenant.sandbox.token}»; a=b`);
      await tab.getByRole('button', { name: save }).dblclick();
      await heading(tab, done);
    }),
  );
});

inBrowser('the language link, a reload and /token all keep the sign-in', () =>
  signIn({ locale: 'en-US' }, async (tab, _agent, link) => {
    await tab.getByRole('link', { name: 'Українська' }).click();
    await tab.waitForURL(`${link.origin}/?lang=uk`);
    for (const path of ['/?lang=uk', '/token']) {
      await tab.goto(link.origin + path, { waitUntil: 'commit' });
      await heading(tab, 'Вхід до');
      await tab.waitForURL(`${link.origin}/?lang=uk`);
    }
    await tab.getByLabel('Вставте його сюди').fill(tenant.sandbox.token);
    await field(tab).press('Enter');
    await heading(tab, 'Ви ввійшли');
  }),
);

inBrowser('when the button does not load, the page and diagnostics say so', async () => {
  let reported;
  await signIn(
    {},
    async (tab, agent) => {
      expect(await tab.getByRole('alert').innerText()).toMatch(/did not load.*Paste a token/);
      await reported;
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
    (tab) => {
      reported = tab.waitForResponse('**/button');
      return tab.route('**/gsi/client*', (route) => route.abort());
    },
  );
});

inBrowser('once the command has exited, its pages still say what happened', async () => {
  const child = start(bin('suppa'), ['login', '--tenant', tenant.sandbox.url], {
    cwd: newFolder(),
  });
  const exit = once(child, 'exit');
  const [line] = await once(createInterface({ input: child.stderr }), 'line');
  const [used, leftOpen] = await Promise.all([newTab(), newTab()]);
  for (const tab of [used, leftOpen]) {
    await tab.goto(line.split(' ').at(-1));
    await field(tab).fill(tenant.sandbox.token);
  }
  await field(used).press('Enter');
  expect((await exit)[0]).toBe(0);

  await heading(used, 'You are signed in');
  await used.getByRole('link', { name: 'Українська' }).press('Enter');
  await heading(used, 'Ви ввійшли');
  await field(leftOpen).press('Enter');
  await heading(leftOpen, 'This sign-in has ended');
  expect(await focused(leftOpen)).toBe('This sign-in has ended');
});
