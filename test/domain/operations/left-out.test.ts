import { describe, expect, test } from '@jest/globals';
import { ids, useTenant } from '../../support/harness.js';

const tenant = useTenant({ rows: 20, dialects: ['parts-deleted-along'] });
const YES = { confirm: true };
const links = (...some) => some.map((id) => ({ id }));

describe('a merge', () => {
  const merge = (entity_name, keep_id, merge_ids) => ({ entity_name, keep_id, merge_ids });

  test('joins the lists, names an encrypted value, and leaves an open task open', async () => {
    const TASKS = { entity_name: 'Tasks', field_name: 'pin' };
    await tenant.ok('add_field', { ...TASKS, field_type: 'text' });
    await tenant.applied('update_field', { ...TASKS, encrypted: true, ...YES });
    const [kept] = await tenant.insert('Tasks', { title: 'Open', tags: links(1, 2) });
    const closedAt = '2027-01-05T10:00:00Z';
    const [other] = await tenant.insert('Tasks', {
      title: 'Open',
      tags: links(2, 3),
      pin: 'sesame',
      closedAt,
    });
    const preview = await tenant.call('merge_records', merge('Tasks', kept, [other]));
    expect(preview.value.warnings[0]).toMatch(/closedAt.*pin/);
    expect(preview.text).not.toContain('sesame');
    await tenant.ok('merge_records', { ...merge('Tasks', kept, [other]), ...YES });
    const task = await tenant.row('Tasks', kept, { tags: { id: true }, closedAt: true });
    expect([ids(task.tags), task.closedAt]).toEqual([[1, 2, 3], null]);
  });

  test("keeps the kept record's link to a deleted tag", async () => {
    const [kept] = await tenant.insert('Deals', { title: 'A', tags: links(1, 3) });
    const [other] = await tenant.insert('Deals', { title: 'A', tags: links(2) });
    const tag = { entity_name: 'Tags', record_id: 3 };
    await tenant.ok('delete_record', { ...tag, ...YES });
    await tenant.ok('merge_records', { ...merge('Deals', kept, [other]), ...YES });
    await tenant.ok('restore_record', { ...tag, ...YES });
    expect(ids((await tenant.row('Deals', kept, { tags: { id: true } })).tags).sort()).toEqual([
      1, 2, 3,
    ]);
  });

  test("keeps the custom fields of a merged project's tasks", async () => {
    const TASKS = { entity_name: 'Tasks' };
    await tenant.applied('update_entity_options', {
      ...TASKS,
      options_json: { customFields: true },
      ...YES,
    });
    const [kept, old] = await tenant.insert('Projects', { title: 'A' }, { title: 'B' });
    for (const field_name of ['budget', 'risk'])
      await tenant.ok('add_custom_field', {
        ...TASKS,
        field_name,
        field_type: 'integer',
        context_field: 'project',
        context_value: `${old}`,
      });
    tenant.clock.advance(120_000);
    const { id: record_id } = await tenant.ok('create_task', { title: 'T', project_id: old });
    const fields_json = { customFields: { budget: 5 } };
    await tenant.ok('update_record', { ...TASKS, record_id, fields_json, ...YES });
    const { preview_id } = await tenant.ok('merge_records', merge('Projects', kept, [old]));
    await tenant.ok('merge_records', { ...merge('Projects', kept, [old]), ...YES, preview_id });
    expect(await tenant.ok('resolve_custom_fields', { ...TASKS, record_id })).toMatchObject([
      { name: 'budget', value: 5 },
      { name: 'risk', value: null },
    ]);

    const count = async (filter) =>
      (await tenant.ok('count_tasks', { filters_json: filter })).count;
    const all = await count([]);
    expect(await count({ field: 'customFields.budget', comparator: '!=', value: 5 })).toBe(all - 1);
    expect(await count({ field: 'customFields.budget', comparator: 'is null' })).toBe(all - 1);
  });
});

test('a copy names the lists that the tenant left behind', async () => {
  const [record_id] = await tenant.insert('Tasks', { title: 'Parent', tags: links(1) });
  await tenant.insert('Tasks', { title: 'Child', parent: { id: record_id } });
  await tenant.insert('Checklists', { title: 'Step', task: { id: record_id } });
  const { notes } = await tenant.call('copy_record', {
    entity_name: 'Tasks',
    record_id,
    copy_relations: true,
  });
  expect(notes).toContain('The tenant did not copy: children (1), checklists (1).');
});

test('a record comes back with the tabular rows that were deleted along with it', async () => {
  const [record_id] = await tenant.insert('Deals', { title: 'With items' });
  const item = (product) => ({ product, owner: { id: record_id } });
  const [kept, dropped] = await tenant.insert('DealsItems', item('Kept'), item('Dropped'));
  await tenant.ok('delete_record', { entity_name: 'DealsItems', record_id: dropped, ...YES });
  tenant.clock.advance(1000);
  await tenant.ok('delete_record', { entity_name: 'Deals', record_id, ...YES });
  await tenant.ok('undo', YES);
  expect(ids((await tenant.row('Deals', record_id, { items: { id: true } })).items)).toEqual([
    kept,
  ]);
});

describe('tasks', () => {
  const cancelled = { field: 'stage.status', value: 'cancelled' };

  test('that are closed stay as they are, and one that is closed now takes a result', async () => {
    const task_ids = ids(await tenant.ok('search_tasks', { filters_json: cancelled }));
    await tenant.ok('update_tasks', { task_ids, close: true, ...YES });
    await tenant.ok('close_task', { task_id: task_ids[0], ...YES });
    expect(tenant.writes()).toEqual([]);
    await tenant.ok('close_task', { task_id: 1, result: 'Launched', ...YES });
    expect(await tenant.ok('get_task', { task_id: 1 })).toMatchObject({
      resultText: 'Launched',
      stage: { status: 'completed' },
    });
  });

  test('are found by closed and unassigned, and a false flag is said to filter nothing', async () => {
    const search = (args) => tenant.ok('search_tasks', { limit: 100, ...args });
    const all = await search({});
    const closed = await search({ closed: true });
    expect(ids(closed)).toEqual(
      ids(all.filter(({ stage }) => /completed|cancelled/.test(stage?.status))),
    );
    expect((await search({ closed_from: '-300d' }))[0].closedAt).toEqual(expect.any(String));
    expect(ids(await search({ unassigned: true }))).toEqual(
      ids(all.filter((task) => !task.assignedTo)),
    );
    const { value, notes } = await tenant.call('count_tasks', { active: false });
    expect([value.count, notes]).toEqual([all.length, expect.stringContaining('use closed=true')]);
  });

  test('of one project and one assignee are made with one look-up of each', async () => {
    const tasks_json = Array.from({ length: 100 }, (_, at) => ({
      title: `T${at}`,
      project: 'Website',
      assignee: 'Taras',
    }));
    await tenant.ok('create_tasks', { tasks_json: tasks_json.slice(0, 1) });
    tenant.requests.length = 0;
    await tenant.ok('create_tasks', { tasks_json });
    expect(tenant.requests.length).toBeLessThanOrEqual(12);
  });
});

describe('an automation', () => {
  const graph = (cron, values) => ({
    name: 'Weekly',
    nodes_json: [
      { id: 'at', type: 'triggerSchedule', parameters: { cron } },
      { id: 'task', type: 'entityCreate', parameters: { entityName: 'Tasks', values } },
    ],
    edges_json: [{ source: 'at', target: 'task' }],
  });

  test.each([
    ['0 9 32 13 *', {}, /the cron "0 9 32 13 \*" is wrong/],
    ['0 9 30 2 *', {}, /never comes/],
    ['0 9 * * 1', { assignedTo: { id: 999 } }, /Users has no record 999/],
    ['0 9 * * 1', { assignedTo: 'Nobody' }, /matches no record/],
    ['0 9 * * 1', { assignedTo: 'Taras' }, /Give \{"id": 2\}/],
    ['0 9 * * 1', { priority: 'huge' }, /priority has no value "huge"/],
    ['0 9 * * 1', { priority: { value: 'huge' } }, /priority has no value/],
    ['0 9 * * 1', { assignedTo: [1, 2] }, /assignedTo/],
    ['0 9 * * 1', { title: null }, /title is required/],
    ['0 9 * * 1', { deadline: '+2d' }, /does not read as a time/],
    ['0 9 * * 1', { estimatedDuration: 'long' }, /estimatedDuration/],
  ])('is refused with the cron %s and the values %j', async (cron, values, fault) => {
    const args = graph(cron, { title: 'T', ...values });
    expect((await tenant.fails('create_automation', args)).message).toMatch(fault);
  });

  test.each([
    ['stage.value', '=', 'wonn', true],
    ['amount', '>', 'lots', true],
    ['company', 'like', '%ТОВ%', false],
    ['owner', 'is not null', true, false],
  ])('that asks whether %s %s %j is refused: %j', async (field, comparator, value, isRefused) => {
    const { isError } = await tenant.call('create_automation', {
      name: 'Check',
      nodes_json: [
        { id: 'on', type: 'triggerEntity', parameters: { entityName: 'Deals' } },
        { id: 'if', type: 'if', parameters: { field, comparator, value } },
      ],
      edges_json: [{ source: 'on', target: 'if' }],
    });
    expect(isError).toBe(isRefused);
  });

  test('takes a zone, and counts as a reference to the person whom it names', async () => {
    const args = graph('0 9 * * 1', {
      title: '={{ $now }}',
      assignedTo: { id: 2 },
      priority: 'high',
    });
    expect(
      (await tenant.fails('create_automation', { ...args, timezone: 'Kyiv' })).message,
    ).toContain('no time zone');
    const { id } = await tenant.ok('create_automation', args);
    const zone = async () =>
      (await tenant.row('AutomationWorkflow', id, { settings: true })).settings.timezone;
    expect(await zone()).toBe('Europe/Kyiv');
    await tenant.ok('update_automation', { automation_id: id, timezone: 'Europe/Warsaw', ...YES });
    expect(await zone()).toBe('Europe/Warsaw');
    const automations = async (record_id) =>
      (
        await tenant.ok('get_record', { entity_name: 'Users', record_id, with_references: true })
      )._references.flatMap((one) => one.ids ?? []);
    expect([await automations(2), await automations(3)]).toEqual([[id], []]);
  });
});

test('groups are ordered as asked, and a series has its empty periods', async () => {
  const deal = (day, amount) => ({ title: 'Series', amount, closedAt: `${day}T10:00:00Z` });
  await tenant.insert('Deals', deal('2026-12-22', 5), deal('2027-01-12', 9), deal('2027-01-13', 1));
  const args = {
    entity_name: 'Deals',
    filters_json: { field: 'title', value: 'Series' },
    metrics: 'sum:amount,max:amount',
  };
  const weeks = await tenant.ok('aggregate_records', { ...args, group_by: 'closedAt:week' });
  expect(weeks.map(Object.values)).toEqual([
    ['2026-W52', 1, 5, 5],
    ['2026-W53', 0, 0, null],
    ['2027-W01', 0, 0, null],
    ['2027-W02', 2, 10, 9],
  ]);
  const days = { ...args, group_by: 'closedAt:day', limit: 2 };
  const top = await tenant.ok('aggregate_records', { ...days, order_by: 'max_amount:desc' });
  expect(top.map((group) => group.max_amount)).toEqual([9, 5]);
  expect((await tenant.fails('aggregate_records', { ...days, order_by: 'amount' })).next).toContain(
    'sum_amount',
  );
});
