import { expect, test } from '@jest/globals';
import { join } from 'node:path';
import { CHROMIUM, useBrowser } from '../support/browser.js';
import { useTenant } from '../support/harness.js';

import { build } from 'esbuild';

const tenant = useTenant();
const newPage = useBrowser();
const APPS = {
  extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } },
};
const MARKUP = '<img src=x onerror="document.title=1"> & <b>Звіт</b>';

test('only a host that supports apps is told of the card', async () => {
  const carded = async ({ client }) =>
    (await client.listTools()).tools.filter(({ _meta }) => _meta?.ui).map(({ name }) => name);
  expect(await carded(tenant.agent)).toEqual([]);
  expect(await carded(await tenant.connect({}, { capabilities: APPS }))).toEqual(
    expect.arrayContaining(['suppa_search_tasks', 'suppa_update_task']),
  );
});

(CHROMIUM ? test : test.skip).each([
  ['search_tasks', { limit: 6 }, 'light'],
  ['my_work', {}, 'dark'],
  [
    'update_task',
    { task_id: 1, title: MARKUP, priority: 'low', assignee: 'Ігор Мельник' },
    'light',
  ],
])("the card of %s shows the tenant's text as text", async (name, args, theme) => {
  await tenant.ok('create_task', { title: MARKUP, assignee: 'me', deadline: 'today' });
  const {
    contents: [{ text: html }],
  } = await tenant.agent.client.readResource({ uri: 'ui://suppa/card.html' });
  expect(html).not.toMatch(/https?:/);
  const {
    outputFiles: [host],
  } = await build({ entryPoints: ['test/e2e/card-host.js'], bundle: true, write: false });
  const page = await newPage();
  await page.setViewportSize({ width: 680, height: 420 });
  await page.addScriptTag({ content: host.text });
  await page.evaluate(
    (given) => globalThis.showCard(...given),
    [html, { content: (await tenant.call(name, args)).content }, theme],
  );
  const card = page.frameLocator('iframe');
  await card.getByText(MARKUP).first().waitFor();
  expect(await card.locator('img, b').count()).toBe(0);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
});
