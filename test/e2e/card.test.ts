import { beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { hostIn, pictureOf, SHOWS_CARDS } from '../../scripts/show-card.js';
import { CATALOG } from '../../src/domain/catalog.js';
import { CHROMIUM, useBrowser } from '../support/browser.js';
import { NOW, useTenant } from '../support/harness.js';
import { until, useFolders } from '../support/programs.js';
import { prepareSample, SAMPLE_CALLS, useSamples } from '../support/sample-calls.js';

useSamples();
const tenant = useTenant();
const newPage = useBrowser();
const newFolder = useFolders();
const MARKUP = '<img src=x onerror="document.title=1"> & <b>Звіт</b>';
const RENAME = { task_id: 1, title: MARKUP };

const connect = async (variables = {}, more = {}) =>
  (
    await tenant.connect(
      { SUPPA_TOOLSETS: 'all', ...variables },
      { capabilities: { ...SHOWS_CARDS, ...more } },
    )
  ).client;
const titleOfTask = async () => (await tenant.row('Tasks', 1, { title: true })).title;

test('only a host that shows cards hears of them, and the text of an answer is the same', async () => {
  const clients = [tenant.agent.client, await connect()];
  const [plain, carded] = await Promise.all(
    clients.map(async (client) => ({
      tools: (await client.listTools()).tools.filter(({ _meta }) => _meta).map(({ name }) => name),
      preview: await client.callTool({ name: 'suppa_update_task', arguments: RENAME }),
      record: await client.callTool({ name: 'suppa_get_task', arguments: { task_id: 1 } }),
    })),
  );
  expect(plain.tools).toEqual([]);
  expect(carded.tools).toEqual(
    expect.arrayContaining(['suppa_my_work', 'suppa_count_tasks', 'suppa_import_records']),
  );
  const withoutId = ({ content }) => JSON.stringify(content).replace(/preview_id.*?}/, '');
  expect(withoutId(carded.preview)).toEqual(withoutId(plain.preview));
  expect([Object.keys(plain.preview), carded.record]).toEqual([['content'], plain.record]);
});

test('Undo is offered only for a change that undo can reverse', async () => {
  const undoOf = async (variables, name, args) => {
    const { _meta } = await (
      await connect(variables)
    ).callTool({ name, arguments: { ...args, confirm: true } });
    expect(_meta['me.suppa/card'].kind).toBe('applied');
    return _meta['me.suppa/card'].undo?.route.tool;
  };
  expect(await undoOf({}, 'suppa_update_task', RENAME)).toBe('suppa_undo');
  expect(
    await undoOf({ SUPPA_JOURNAL: 'false' }, 'suppa_delete_task', { task_id: 2 }),
  ).toBeUndefined();
  const field = { entity_name: 'Deals', field_name: 'amount', title: 'Sum' };
  expect(await undoOf({}, 'suppa_update_field', field)).toBe('suppa_undo');
});

test.each(CATALOG.filter(({ gate }) => gate === 'dry_run').map(({ name }) => name))(
  'a dry run of %s is applied by the consent that its card is given',
  async (name) => {
    await prepareSample(tenant, name);
    const client = await connect();
    const run = (more) =>
      client.callTool({ name: `suppa_${name}`, arguments: { ...SAMPLE_CALLS[name], ...more } });
    const { presentation, consent } = (await run())._meta['me.suppa/card'];
    expect(presentation.sections).not.toEqual([]);
    expect((await run(consent))._meta['me.suppa/card'].kind).toBe('applied');
  },
);

test('a card is told of groups that did not fit the answer', async () => {
  const hasMore = async (variables) => {
    const call = { name: 'suppa_count_tasks', arguments: { group_by: 'stage' } };
    return (await (await connect(variables)).callTool(call))._meta['me.suppa/card'].hasMore;
  };
  expect([await hasMore({}), await hasMore({ SUPPA_MAX_RESULT_CHARS: '1000' })]).toEqual([
    false,
    true,
  ]);
});

(CHROMIUM ? describe : describe.skip)('in a browser', () => {
  let page, showOn, card;
  const faults = [];

  beforeAll(async () => {
    // A zone other than SUPPA_TZ, which is the one that counts.
    page = await newPage({ timezoneId: 'America/New_York' });
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('request', (request) => faults.push(request.url()));
    await page.clock.setFixedTime(NOW);
    showOn = await hostIn(page);
    card = page.frameLocator('iframe');
  });

  // Each test starts narrow, and goes on wide once it has looked at both widths.
  beforeEach(() => page.setViewportSize({ width: 360, height: 700 }));

  const show = async (name, args, { variables, client, ...host } = {}) =>
    showOn(client ?? (await connect(variables)), `suppa_${name}`, args, host);
  const button = (name) => card.getByRole('button', { name, exact: true });
  const says = (text) => card.getByRole('status').getByText(text).waitFor();
  async function texts(selector) {
    await card.locator('main').waitFor();
    return (await card.locator(selector).allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ' ').trim(),
    );
  }

  /** At both widths, nothing sticks out or is squeezed, and no text of the tenant's became markup. */
  async function expectReadable(name) {
    for (const width of [360, 900]) {
      // A picture of a frame that is taller than the window may come out blank.
      await page.setViewportSize({ width, height: process.env.SCREENSHOTS ? 3400 : 700 });
      const flaws = await card.locator('main').evaluate(async (main, wanted) => {
        while (globalThis.innerWidth !== wanted)
          await new Promise(globalThis.requestAnimationFrame);
        const matching = (selector, isFlawed) =>
          [...main.querySelectorAll(selector)]
            .filter((node) => isFlawed(node.getBoundingClientRect(), node))
            .map((node) => node.outerHTML);
        return [
          ...matching(':not(.scrolls *)', ({ left, right }) => left < 0 || right > wanted),
          ...matching('.title, .lines dd, tbody th', (box) => box.width < 100),
          ...matching('img, b:not(.deadline b)', () => true),
        ];
      }, width);
      expect([width, flaws, faults]).toEqual([width, [], []]);
      for (const theme of process.env.SCREENSHOTS ? ['dark', 'light'] : []) {
        await setTheme(theme);
        await pictureOf(page, join(process.env.SCREENSHOTS, `${name}-${width}-${theme}.png`));
      }
    }
  }

  async function setTheme(theme) {
    await page.evaluate((given) => {
      globalThis.document.documentElement.style.colorScheme = given;
      return globalThis.bridge.sendHostContextChange({ theme: given });
    }, theme);
    await card.locator(`html[data-theme=${theme}]`).waitFor();
  }

  test('tasks are a list with overdue marks, and by keyboard a board', async () => {
    await tenant.ok('create_task', { title: MARKUP, deadline: 'tomorrow 09:30' });
    await show('search_tasks', { limit: 30 });
    expect((await texts('.task'))[0]).toMatch(/<b>Звіт<\/b>.* 21 Jan, 09:30$/);
    expect(await texts('.warning')).toEqual(['These are tasks 1–30. Others match too.']);
    await expectReadable('list');

    await button('List').focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    await card.locator('.board').waitFor();
    const columns = await texts('h2');
    expect(columns.reduce((sum, text) => sum + Number(text.split(' ').at(-1)), 0)).toBe(30);
    expect(columns.join()).toMatch(/^No stage.*Backlog.*In Progress.*Review.*On Hold.*Done/);
    await expectReadable('board');
  });

  test('the tasks marked overdue are those that the tenant finds overdue', async () => {
    await show('search_tasks', { limit: 100 });
    await card.getByRole('button', { name: 'Show all' }).click();
    const marked = await texts('.task:has(.late) .title > span');
    const overdue = await tenant.ok('search_tasks', { overdue: true });
    expect(marked.toSorted()).toEqual(overdue.map(({ id }) => `#${id}`).toSorted());
    expect(marked.length).toBeGreaterThan(2);
    expect((await texts('h1'))[0]).toContain(`${marked.length} overdue`);
    expect((await texts('.details')).join()).toMatch(
      /Unassigned.*Андрій Бойко #8|Андрій Бойко #8.*Unassigned/,
    );
  });

  test("my work has its mentions, in the host's language and theme", async () => {
    await show('my_work', { limit: 2 }, { locale: 'uk-UA' });
    expect(await texts('h2')).toEqual([
      'Прострочено 2',
      'На сьогодні 1',
      'Далі 2+',
      expect.stringMatching(/^Згадки 2/),
    ]);
    expect(await texts('.task')).toContainEqual(
      expect.stringMatching(/потрібен доступ.* Ігор Мельник · #19 .* 19 січ\., 09:00$/),
    );
    await expectReadable('my-work');
    await setTheme('dark');
    expect(
      await card
        .locator('main')
        .evaluate((main) => globalThis.getComputedStyle(main).backgroundColor),
    ).toBe('rgb(28, 31, 38)');
  });

  test('grouped counts are bars with their numbers, and namesakes are told apart', async () => {
    await show('count_tasks', { group_by: 'assignee' }, { variables: { SUPPA_LANG: 'uk' } });
    expect(await texts('tr')).toEqual(
      expect.arrayContaining(['Олена Коваль 11', 'Не вказано 3', 'Андрій Бойко #8 2']),
    );
    await expectReadable('bars');
    await button('Прострочені').click();
    expect((await texts('tr'))[0]).toBe('Олена Коваль 2');
    await button('Таблиця').click();
    expect((await texts('tbody tr'))[0]).toMatch(/^Олена Коваль 11 9 2 \d+$/);
    await expectReadable('table');
  });

  test('a line drops to zero in an empty month, and breaks there if groups were cut off', async () => {
    const deal = (month, amount) => ({
      title: 'Line',
      amount,
      closedAt: `2026-${month}-10T10:00:00Z`,
    });
    await tenant.insert(
      'Deals',
      deal('01', 1000),
      deal('02', 500.25),
      deal('04', 2000),
      deal('05', 1500),
    );
    const args = {
      entity_name: 'Deals',
      filters_json: [{ field: 'title', comparator: '=', value: 'Line' }],
      group_by: 'closedAt:month',
      metrics: 'sum:amount',
    };
    const path = () => card.locator('.plot path').getAttribute('d');
    await show('aggregate_records', args);
    expect(await path()).toMatch(/^M0,50L25,74\.9\d+L50,100L75,0L100,25$/);
    expect(await texts('tbody tr')).toEqual([
      'Jan 2026 1,000.00',
      'Feb 2026 500.25',
      'Mar 2026 0.00',
      'Apr 2026 2,000.00',
      'May 2026 1,500.00',
    ]);
    await show('aggregate_records', { ...args, order_by: 'sum_amount:desc', limit: 3 });
    expect((await path()).match(/M/g)).toHaveLength(2);
    expect((await texts('.warning'))[0]).toMatch(/groups 1–3\. The others were cut off/);
  });

  test('a query is a chart where it has labels and numbers, and otherwise a table', async () => {
    await show('query', { sql: 'select stage, 1000.5 * id as Виручка from Deals where id <= 2' });
    expect(await texts('tr')).toEqual(['Proposal 1,000.50', 'Negotiation 2,001.00']);
    expect(await card.locator('.bar').count()).toBe(2);
    await show('query', { sql: `select id, amount, stage, '<b>' as note from Deals where id = 1` });
    expect(await texts('tr')).toEqual(['id Amount Stage note', '1 15,084.59 Proposal <b>']);
    await expectReadable('query');
  });

  test('a negative bar runs left of zero, and quarters keep their order', async () => {
    const deal = (closedAt, amount) => ({
      title: 'Sign',
      amount,
      closedAt: `${closedAt}T10:00:00Z`,
    });
    await tenant.insert('Deals', deal('2025-11-10', -100), deal('2026-02-10', 300));
    await show('aggregate_records', {
      entity_name: 'Deals',
      filters_json: [{ field: 'title', comparator: '=', value: 'Sign' }],
      group_by: 'closedAt:quarter',
      metrics: 'sum:amount',
    });
    await button('Bars').click();
    expect(await texts('tr')).toEqual(['2025-Q4 -100.00', '2026-Q1 300.00']);
    expect(
      await card
        .locator('.bar')
        .evaluateAll((bars) => bars.map(({ style }) => [style.marginLeft, style.width])),
    ).toEqual([
      ['0%', '25%'],
      ['25%', '75%'],
    ]);
  });

  test('a second grouping makes a line each', async () => {
    const args = { entity_name: 'Deals', group_by: 'closedAt:week,stage', metrics: 'sum:amount' };
    await show('aggregate_records', args);
    expect((await texts('.legend li')).toSorted()).toEqual(['Lost', 'Won']);
    expect((await texts('figcaption'))[0]).toMatch(/no date/);
    await expectReadable('line');
  });

  test('Apply writes once, as previewed, and Undo previews before it takes that back', async () => {
    const before = await titleOfTask();
    const shown = await show('update_task', { ...RENAME, assignee: 'Ігор Мельник' });
    expect((await texts('ins')).join(' ')).toContain(MARKUP);
    await expectReadable('preview');
    await button('Apply').evaluate((apply) => [apply.click(), apply.click()]);
    await says('Applied.');
    const { preview_id } = JSON.parse(shown.result.content[0].text);
    expect(shown.calls).toMatchObject([
      { name: 'suppa_get_preview', preview_id },
      { confirm: true, preview_id },
    ]);
    expect(await titleOfTask()).toBe(MARKUP);
    await expectReadable('applied');
    await until(() => shown.told);
    expect(shown.told).toMatch(/pressed Apply on the preview of update_task\. It ran.*change_id/);

    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await button('Undo the change').waitFor();
    expect(await titleOfTask()).toBe(MARKUP);
    await expectReadable('undo');
    await button('Undo the change').dblclick();
    await says('Undone.');
    expect([await titleOfTask(), shown.calls.length]).toEqual([before, 4]);
    await until(() => shown.told.includes('of undo'));
    expect(shown.told).toMatch(/update_task.*\n.*preview of undo/);
  });

  test('a call that became a job is waited for, and so is its Apply', async () => {
    const variables = { SUPPA_CALL_SECONDS: '0.001', SUPPA_TOOLSETS: 'daily' };
    const shown = await show('update_task', RENAME, { variables });
    expect(JSON.parse(shown.result.content[0].text).running).toBe(true);
    await button('Apply').click();
    await says('Applied.');
    expect(await titleOfTask()).toBe(MARKUP);
  });

  test('a number that changes late in a long text is marked', async () => {
    const text = (days) =>
      `${'The supplier delivers to the warehouse. '.repeat(12)}Payment is due in ${days} days.`;
    await tenant.ok('update_task', { task_id: 1, description: text(30), confirm: true });
    await show('update_task', { task_id: 1, description: text(45) });
    expect([await texts('del'), await texts('ins')]).toEqual([['30'], ['45']]);
    await expectReadable('diff');
  });

  test("the agent's own change can be undone, and a partial undo is not called done", async () => {
    await show('update_task', { ...RENAME, priority: 'low', confirm: true });
    await says('Applied.');
    expect((await texts('ins')).join(' ')).toContain(MARKUP);
    await tenant.ok('update_task', { task_id: 1, title: 'Meanwhile', confirm: true });
    await button('Undo…').click();
    await button('Undo the change').click();
    await says('Not all of it was undone.');
    expect((await texts('pre'))[0]).toContain('conflicts');
    expect(await titleOfTask()).toBe('Meanwhile');
    await expectReadable('partial');
  });

  test('a stale preview writes nothing, and can be made again', async () => {
    await show('update_task', RENAME);
    await button('Apply').waitFor();
    await tenant.ok('update_task', { task_id: 1, title: 'Meanwhile', confirm: true });
    await button('Apply').click();
    await says('Something has changed since this preview.');
    expect(await titleOfTask()).toBe('Meanwhile');
    await button('Preview again').click();
    await card.locator('del', { hasText: 'Meanwhile' }).waitFor();
    await button('Apply').click();
    await says('Applied.');
    expect(await titleOfTask()).toBe(MARKUP);
  });

  test('under SUPPA_CONFIRM=person, Apply asks as any other call does', async () => {
    const client = await connect({ SUPPA_CONFIRM: 'person' }, { elicitation: {} });
    const answers = [{ action: 'decline' }, { action: 'accept', content: { approve: true } }];
    client.setRequestHandler(ElicitRequestSchema, () => answers.shift());
    await show('update_task', RENAME, { client });
    await button('Apply').click();
    await says('It was not approved.');
    expect(tenant.writes()).toEqual([]);
    await button('Apply').click();
    await says('Applied.');
    expect([await titleOfTask(), answers]).toEqual([MARKUP, []]);
  });

  test('a dry run applies only while it reads the same', async () => {
    const file_path = join(newFolder(), 'deals.csv');
    const imported = () =>
      tenant.rows('Deals', {}, [{ field: 'title', comparator: 'like', value: 'Card %' }]);
    writeFileSync(file_path, 'title,amount\nCard one,1\n');
    await show('import_records', { entity_name: 'Deals', file_path });
    writeFileSync(file_path, 'title,amount\nCard one,1\nCard two,2\n');
    await button('Apply').click();
    await says('Something has changed since this preview.');
    expect(await imported()).toEqual([]);
    await button('Preview again').click();
    await card.getByText('Card two').waitFor();
    await expectReadable('dry-run');
    await button('Apply').click();
    await says('Applied.');
    expect(await imported()).toHaveLength(2);
  });

  test('the compact listing has the same cards, and none for other answers', async () => {
    const client = await connect({ SUPPA_TOOLSETS: 'compact' });
    const run = (runner, tool, args) =>
      show(runner, { tool, arguments_json: JSON.stringify(args) }, { client });
    await run('read', 'get_task', { task_id: 1 });
    await page.locator('iframe[height="0"]').waitFor({ state: 'attached' });
    await run('read', 'aggregate_records', { entity_name: 'Deals' });
    expect(await texts('main')).toEqual(['Deals Count 200']);

    const filters_json = [{ field: 'id', comparator: '<', value: 34 }];
    const { calls } = await run('write', 'update_records', {
      entity_name: 'Deals',
      filters_json,
      fields_json: { amount: 7 },
    });
    await expectReadable('batch');
    const changed = () =>
      tenant.rows('Deals', {}, [{ field: 'amount', comparator: '=', value: 7 }]);
    await button('Apply').click();
    await says('Applied.');
    expect(await changed()).toHaveLength(33);
    await button('Undo…').click();
    await button('Undo the change').click();
    await says('Undone.');
    expect([await changed(), [...new Set(calls.map(({ name }) => name))]]).toEqual([
      [],
      ['suppa_read', 'suppa_write'],
    ]);
  });

  test('a card that is opened again shows where its change stands', async () => {
    const args = { entity_name: 'Deals', content: 'title\nReopened' };
    const client = await connect({ SUPPA_TOOLSETS: 'daily' });
    const input = { tool: 'import_records', arguments_json: JSON.stringify(args) };
    const { result: stored } = await show('write', input, { client });
    const reopened = async (status) => {
      await show('write', input, { client, stored });
      await says(status);
      return texts('footer button');
    };
    expect(await reopened('nothing is written yet')).toEqual(['Apply']);
    await tenant.ok('import_records', { ...args, dry_run: false });
    expect(await reopened('Applied.')).toEqual(['Undo…']);
    await expectReadable('reopened');
    await button('Undo…').click();
    await button('Undo the change').click();
    await says('Undone.');
    expect(await reopened('Undone.')).toEqual([]);
    expect(tenant.writes()).toHaveLength(2);
  });

  test.each([
    ['a day later', () => tenant.clock.advance(25 * 3_600_000)],
    ['after an edit', () => tenant.raw('data/Tasks/update/1', { fields: { title: 'Theirs' } })],
  ])('a preview that is opened again %s is out of date', async (_when, meanwhile) => {
    const { result: stored } = await show('update_task', RENAME);
    await button('Apply').waitFor();
    await meanwhile();
    await show('update_task', RENAME, { stored });
    await says('out of date');
    expect(await texts('button')).toEqual(['Preview again']);
  });

  test('Apply after the agent has applied writes nothing, and offers Undo', async () => {
    await show('update_task', RENAME);
    await button('Apply').waitFor();
    await tenant.ok('update_task', { ...RENAME, confirm: true });
    await button('Apply').click();
    await button('Undo…').waitFor();
    expect(tenant.writes()).toHaveLength(1);
  });

  test('a batch shows all its rows when asked, and an empty one has no Apply', async () => {
    const upTo = (value) => ({
      entity_name: 'Deals',
      filters_json: [{ field: 'id', comparator: '<=', value }],
    });
    await show('update_records', { ...upTo(130), fields_json: { code: 'X' } });
    await button('Show all 130').click();
    await button('Show fewer').waitFor();
    expect(await texts('ins')).toEqual(Array(130).fill('X'));
    await show('delete_records', upTo(0));
    await says('There is nothing to apply.');
    expect(await texts('button')).toEqual([]);
  });

  test("a chart has the tenant's titles and its filter", async () => {
    const filters_json = [{ field: 'stage', comparator: 'in', value: ['won', 'lost'] }];
    const args = { entity_name: 'Deals', group_by: 'stage', metrics: 'sum:amount', filters_json };
    await show('aggregate_records', args, { variables: { SUPPA_LANG: 'uk' } });
    const [text] = await texts('main');
    expect(text).toMatch(/^Угоди у розрізі: Етап Де Етап — одне з: Виграно, Програно .*Сума: Сума/);
    expect(text).not.toMatch(/[a-z]/);
    await expectReadable('titles');
  });

  test('a call that the host loses is not called done, and is not sent again', async () => {
    const shown = await show('update_task', RENAME);
    await button('Apply').waitFor();
    shown.callTool = () => Promise.reject(new Error('The connection closed.'));
    await button('Apply').click();
    await says('It may have been applied');
    expect(await texts('button')).toEqual(['Preview again']);
    await expectReadable('lost');
  });

  test('a host that lets cards call no tool gets no button', async () => {
    await show('update_task', RENAME, { capabilities: {} });
    await says('say so in the conversation');
    expect(await texts('button')).toEqual([]);
  });
});
