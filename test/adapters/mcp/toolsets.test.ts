import { expect, test } from '@jest/globals';
import { listTools } from '../../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../../src/domain/catalog.js';
import { useTenant } from '../../support/harness.js';
import { SAMPLE_CALLS, useSamples } from '../../support/sample-calls.js';

useSamples();
const tenant = useTenant();
const namesIn = async (agent) =>
  (await agent.client.listTools()).tools.map(({ name }) => name.slice('suppa_'.length));
const compact = (more) => tenant.connect({ SUPPA_TOOLSETS: 'compact', ...more });

test('SUPPA_TOOLSETS narrows what is listed and called, and session stays', async () => {
  const agent = await tenant.connect({ SUPPA_TOOLSETS: 'Tasks, custom_fields' });
  const expected = CATALOG.filter(({ toolset }) =>
    ['session', 'tasks', 'custom-fields'].includes(toolset),
  );
  expect(await namesIn(agent)).toEqual(expected.map(({ name }) => name));
  expect((await agent.fails('list_docs')).message).toContain('SUPPA_TOOLSETS');
  await expect(tenant.connect({ SUPPA_TOOLSETS: 'taks' })).rejects.toThrow('"tasks"');
});

test('compact fits its budget, and says of every operation how to run it', async () => {
  const agent = await compact();
  expect(JSON.stringify(await agent.client.listTools()).length).toBeLessThanOrEqual(6000);
  expect(
    Object.values(await agent.ok('find_tools'))
      .flat()
      .sort(),
  ).toEqual(CATALOG.map(({ name }) => name).sort());
  for (const { tool } of listTools(CATALOG)) {
    const run_with = tool.annotations.readOnlyHint ? 'suppa_read' : 'suppa_write';
    expect(await agent.ok('find_tools', { names: tool.name })).toMatchObject([
      { run_with, inputSchema: tool.inputSchema },
    ]);
  }
});

test.each([
  ['create a new task', 'create_task'],
  ['which tasks are overdue', 'search_tasks'],
  ['sum of deals by stage', 'aggregate_records'],
  ['upload an Excel spreadsheet', 'import_records'],
  ['roll back my mistake', 'undo'],
  ['reassign a ticket', 'update_task'],
  ['log in', 'login'],
  ['postpone a deadline', 'update_task'],
  ['how many deals did we win', 'aggregate_records'],
  ['знайти контакт', 'search_records'],
  ['створи задачу', 'create_task'],
  ['видалити сторінку', 'delete_page'],
  ['додати коментар до задачі', 'add_comment'],
  ['вивантажити записи в ексель', 'export_records'],
  ['скільки задач', 'count_tasks'],
  ['скасувати останню зміну', 'undo'],
  ['вимкнути автоматизацію', 'unpublish_automation'],
])('"%s" finds %s among the first three', async (query, name) => {
  expect(
    (await (await compact()).ok('find_tools', { query })).slice(0, 3).map((found) => found.name),
  ).toContain(name);
});

test('read runs nothing but reads, and write keeps the gate', async () => {
  const agent = await compact();
  expect(
    await agent.ok('read', { tool: 'suppa_get_task', arguments_json: '{"task_id":1}' }),
  ).toMatchObject({ id: 1 });
  for (const { tool } of listTools(CATALOG).filter(
    (listed) => !listed.tool.annotations.readOnlyHint,
  )) {
    expect(
      (await agent.fails('read', { tool: tool.name, arguments_json: { confirm: true } })).next,
    ).toContain('suppa_write');
  }
  expect(
    await agent.ok('write', { tool: 'delete_task', arguments_json: { task_id: 2 } }),
  ).toMatchObject({ confirmation_required: true });
  expect(tenant.writes()).toEqual([]);
  expect(
    await agent.ok('write', { tool: 'delete_task', arguments_json: { task_id: 2, confirm: true } }),
  ).toMatchObject({ deleted: true });
});

test('compact and readonly together offer no write, but can still save a file', async () => {
  const agent = await compact({ SUPPA_MODE: 'readonly' });
  expect(await namesIn(agent)).not.toContain('write');
  expect(
    await agent.ok('save', { tool: 'export_records', arguments_json: SAMPLE_CALLS.export_records }),
  ).toHaveProperty('rows');
  expect(
    (await agent.fails('save', { tool: 'create_task', arguments_json: { title: 'x' } })).message,
  ).toContain('SUPPA_MODE');
});
