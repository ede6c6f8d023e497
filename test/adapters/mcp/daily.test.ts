import { expect, test } from '@jest/globals';
import { UI_EXTENSION } from '../../../src/adapters/driving/mcp/card.js';
import { COMMON_TOOLS, DAILY_TOOLS } from '../../../src/adapters/driving/mcp/daily-tools.js';
import { CATALOG } from '../../../src/domain/catalog.js';
import { refusedBy, useTenant } from '../../support/harness.js';

const tenant = useTenant();
const WITH_CARDS = { capabilities: { extensions: { [UI_EXTENSION]: {} } } };
const toolsOf = async (agent) => (await agent.client.listTools()).tools;
const namesIn = async (variables) =>
  (await toolsOf(await tenant.connect(variables))).map(({ name }) => name.slice('suppa_'.length));

test('the default listing has the everyday tools, within 32 tools and 22,000 characters', async () => {
  const tools = await toolsOf(await tenant.connect({}, WITH_CARDS));
  expect(tools.length).toBeLessThanOrEqual(32);
  expect(JSON.stringify({ tools }).length).toBeLessThanOrEqual(22_000);
  expect((await namesIn()).sort()).toEqual(
    [...(await namesIn({ SUPPA_TOOLSETS: 'compact' })), ...DAILY_TOOLS].sort(),
  );
});

test('the runners name each common tool that the mode leaves, with arguments that it has', async () => {
  const namedBy = async (variables) =>
    (await toolsOf(await tenant.connect(variables))).flatMap(({ description }) =>
      [...(description.split('No need to look these up: ')[1] ?? '').matchAll(/(\w+)\(/g)].map(
        ([, name]) => name,
      ),
    );
  expect((await namedBy()).sort()).toEqual(Object.keys(COMMON_TOOLS).sort());
  expect(await namedBy({ SUPPA_MODE: 'readonly' })).not.toContain('delete_task');
});

test('all lists every tool, and toolsets beside daily narrow it', async () => {
  expect(await namesIn({ SUPPA_TOOLSETS: 'all' })).toEqual(CATALOG.map(({ name }) => name));
  const agent = await tenant.connect({ SUPPA_TOOLSETS: 'daily,tasks' });
  expect((await toolsOf(agent)).map(({ name }) => name)).not.toContain('suppa_read_page');
  expect(await agent.ok('read', { tool: 'count_tasks' })).toEqual({ count: 40 });
  expect(await agent.fails('read_page', { page_id: 1 })).toMatchObject(refusedBy('SUPPA_TOOLSETS'));
});

test('an unlisted tool answers to its own name, under the policy and with its card', async () => {
  const { client } = await tenant.connect({}, WITH_CARDS);
  const cardOf = async (name, args) =>
    Object.values((await client.callTool({ name, arguments: args }))._meta)[0];
  expect(await cardOf('suppa_count_tasks', { group_by: 'stage' })).toMatchObject({ kind: 'chart' });
  expect(await cardOf('suppa_delete_task', { task_id: 1 })).toMatchObject({
    kind: 'preview',
    presentation: { subject: expect.stringContaining('Launch the new home page') },
  });
  const careful = await tenant.connect({ SUPPA_ENABLE_DELETE: 'false' });
  expect(await careful.fails('delete_task', { task_id: 1, confirm: true })).toMatchObject(
    refusedBy('SUPPA_ENABLE_DELETE'),
  );
  expect(tenant.writes()).toEqual([]);
});

test('the instructions name the areas that are not listed, and lose no tip to that', async () => {
  const [daily, all] = [tenant.agent, await tenant.connect({ SUPPA_TOOLSETS: 'all' })].map(
    ({ client }) => client.getInstructions().split('\n'),
  );
  expect(daily.filter((line) => !all.includes(line))).toEqual([
    expect.stringMatching(
      /import, export.*schema.*automations; forms.*suppa_find_tools.*suppa_write/,
    ),
  ]);
  expect(daily).toEqual(expect.arrayContaining(all));
});

test('an error and a prompt say how to reach an unlisted tool that they name', async () => {
  const deleted = [
    'update_record',
    { entity_name: 'Tasks', record_id: 15, fields_json: { title: 'x' } },
  ];
  expect((await tenant.fails(...deleted)).next).toMatch(
    /get_record with suppa_read, restore_record with suppa_write.*suppa_find_tools/,
  );
  const all = await tenant.connect({ SUPPA_TOOLSETS: 'all' });
  expect((await all.fails(...deleted)).next).not.toContain('suppa_write');
  expect((await tenant.fails('make_invoice')).next).toContain('suppa_find_tools');
  const { messages } = await tenant.agent.client.getPrompt({ name: 'weekly_report' });
  expect(messages[0].content.text).toContain('count_tasks with suppa_read');
});
