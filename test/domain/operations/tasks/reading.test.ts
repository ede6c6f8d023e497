import { expect, test } from '@jest/globals';
import { ids, titles, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const OVERDUE = ['Fix the login redirect loop', 'Підготувати комерційну пропозицію'];

test('get_me names the caller', async () => {
  expect(await tenant.ok('get_me')).toMatchObject({ id: 1, fullName: 'Олена Коваль' });
});

test('overdue leaves out what is completed or deferred, and the count agrees', async () => {
  const filters = { my: true, overdue: true };
  expect(titles(await tenant.ok('search_tasks', { ...filters, order_by: 'deadline' }))).toEqual(
    OVERDUE,
  );
  expect(await tenant.ok('count_tasks', filters)).toEqual({ count: 2 });
});

test('a task with no workflow is active', async () => {
  expect(titles(await tenant.ok('search_tasks', { assignee: 'me', active: true }))).toContain(
    'Order office chairs',
  );
});

test('due_today and the date ranges follow SUPPA_TZ', async () => {
  const [id] = await tenant.insert('Tasks', { title: 'Late', deadline: '2027-01-20T23:00:00Z' });
  const london = await tenant.connect({ SUPPA_TZ: 'Europe/London' });
  expect(ids(await tenant.ok('search_tasks', { due_today: true }))).not.toContain(id);
  expect(ids(await london.ok('search_tasks', { due_today: true }))).toContain(id);
  expect(
    ids(await tenant.ok('search_tasks', { due_from: '2027-01-21', due_to: '21.01.2027' })),
  ).toContain(id);
});

test('my_work sorts my open tasks into sections and shows mentions as text', async () => {
  const work = await tenant.ok('my_work');
  expect(titles(work.overdue)).toEqual(OVERDUE);
  expect(titles(work.due_today)).toEqual(['Approve the colour palette']);
  expect(work.next[0].title).toBe('Зустріч із замовником');
  expect(work.next.at(-1).deadline).toBeNull();
  expect(work.mentions[1]).toMatchObject({
    task: { title: 'Speed up image delivery' },
    by: { fullName: 'Taras Shevchuk' },
    text: '@Олена Коваль could you review this?',
  });
});

test('my_work narrows to a project, says when a section is cut, and takes user 11 for no mention of user 1', async () => {
  await tenant.insert('TasksComments', {
    owner: { id: 16 },
    user: 2,
    content: '<a id="mention-11" data-id="11">@X</a>',
  });
  const { value, notes } = await tenant.call('my_work', { project: 'crm', limit: 1 });
  expect(titles(value.overdue)).toEqual([OVERDUE[1]]);
  expect(value.mentions).toMatchObject([{ task: { title: 'Імпортувати базу клієнтів' } }]);
  expect(notes).toContain('next has more than 1');
});

test("get_task is trimmed, and so is a caller's projection", async () => {
  const { value, text } = await tenant.call('get_task', { task_id: 1 });
  expect(value.stage).toEqual({ id: 3, name: 'In Progress', status: 'inprogress' });
  expect(text).not.toMatch(/deletedAt|plainDescription/);
  expect(
    await tenant.ok('get_task', { task_id: 1, fields_json: { project: { title: true } } }),
  ).not.toHaveProperty('project.deletedAt');
});

test('subtasks are found by their parent', async () => {
  expect(ids(await tenant.ok('search_tasks', { parent_id: 1, order_by: 'id' }))).toEqual([2, 3, 4]);
});

test('workflows come with their stages in order, each status one word', async () => {
  const [sales, ...others] = await tenant.ok('list_workflows', { name: 'продаж' });
  expect(others).toEqual([]);
  expect(sales.stages.map(({ status }) => status)).toEqual([
    'active',
    'inprogress',
    'inprogress',
    'completed',
    'cancelled',
  ]);
  expect(await tenant.ok('list_stages', { workflow_id: sales.id })).toEqual(sales.stages);
  expect((await tenant.fails('list_stages', { workflow_id: 9999 })).code).toBe('not_found');
  expect(titles(await tenant.ok('list_task_types'))).toEqual(['Task', 'Bug', 'Зустріч']);
});

test.each([
  ['ANNA', ['Anna Miller', 'Anna Bondar']],
  ['коваль олена', ['Олена Коваль']],
  ['mcdonald', ['Sean McDonald']],
  ['Мар’яна', ["Мар'яна Гнатюк"]],
  ['%', []],
  ['A_na', []],
])('search_users %j finds %j', async (name, expected) => {
  expect((await tenant.ok('search_users', { name })).map((user) => user.fullName)).toEqual(
    expected,
  );
});

test('my_work has my unticked items and my records', async () => {
  const { checklist_items, records } = await tenant.ok('my_work', { limit: 50 });
  const open = [
    { field: 'owner.id', comparator: '=', value: 1 },
    { field: 'closedAt', comparator: 'is null' },
  ];
  expect(checklist_items.map(({ title }) => title)).toEqual(['Check analytics']);
  expect(records.map(({ id }) => id).sort()).toEqual(
    (await tenant.rows('Deals', {}, open)).map(({ id }) => id).sort(),
  );
});
