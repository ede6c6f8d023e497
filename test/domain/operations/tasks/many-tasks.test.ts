import { describe, expect, test } from '@jest/globals';
import { titles, useTenant } from '../../../support/harness.js';
import { setValues } from '../../../support/tenant-dump.js';

const YES = { confirm: true };
const PLACE = {
  title: true,
  deadline: true,
  parent: { title: true },
  project: { title: true },
  stage: { name: true },
  assignedTo: { id: true },
};

describe.each([[[]], [['all']]])('in the dialects %j', (dialects) => {
  const tenant = useTenant({ dialects });
  const stored = (task_id) => tenant.ok('get_task', { task_id, fields_json: PLACE });

  test('create_tasks takes one insert for each level, and is undone as one change', async () => {
    const tasks_json = [
      { title: 'Same', subtasks: [{ title: 'Under first', subtasks: ['Deep'] }] },
      { title: 'Same', assignee: 'Taras', subtasks: [{ title: 'Under second', stage: 'Review' }] },
    ];
    const made = await tenant.ok('create_tasks', {
      tasks_json,
      project: 'Website',
      assignee: 'me',
    });
    expect(tenant.writes()).toHaveLength(3);
    expect(made.map(({ title, parent, assignedTo }) => [title, parent?.id, assignedTo.id])).toEqual(
      [
        ['Same', undefined, 1],
        ['Same', undefined, 2],
        ['Under first', made[0].id, 1],
        ['Under second', made[1].id, 1],
        ['Deep', made[2].id, 1],
      ],
    );
    expect(await stored(made[3].id)).toMatchObject({
      project: { title: 'Website Redesign' },
      stage: { name: 'Review' },
    });
    expect(await tenant.ok('undo', YES)).toMatchObject({ undone: true, deleted: 5 });
  });

  test('groups of tasks add up, those with no stage included', async () => {
    const groups = await tenant.ok('count_tasks', { group_by: 'stage' });
    const sum = (key) => groups.reduce((total, group) => total + group[key], 0);
    const count = async (args) => (await tenant.ok('count_tasks', args)).count;
    expect(groups).toContainEqual({ stage: null, count: 2, open: 2, overdue: 0, due_this_week: 0 });
    expect(['count', 'open', 'overdue', 'due_this_week'].map(sum)).toEqual([
      40,
      await count({ active: true }),
      await count({ overdue: true }),
      await count({ active: true, due_from: 'now', due_to: 'sunday' }),
    ]);
  });

  test('update_tasks closes each task in its own workflow, or in the usual one', async () => {
    const answer = await tenant.ok('update_tasks', {
      where_json: { my: true, active: true },
      close: true,
      ...YES,
    });
    expect(answer.failures).toBeUndefined();
    expect(await tenant.ok('search_tasks', { my: true, active: true })).toEqual([]);
    expect((await stored(40)).stage.name).toBe('Done');
    expect([
      (await stored(1)).stage.name,
      (await stored((await tenant.ok('search_tasks', { search: 'бюджет' }))[0].id)).stage.name,
    ]).toEqual(['Done', 'Завершено']);
  });

  test('get_task shows what hangs on a task, and its deadline in local time', async () => {
    expect(await tenant.ok('get_task', { task_id: 1 })).toMatchObject({
      deadline: '2027-01-27T16:00:00.000Z',
      due: '2027-01-27T18:00+02:00',
      checklists: [{ title: 'Redirect old addresses', isDone: true }, { isDone: false }],
      approvals: [{ user: { fullName: 'Ігор Мельник' } }],
      time_entries: [{ duration: 5400 }],
      latest_comments: [{ text: 'Thanks, they look right to me.' }, {}],
    });
  });
});

describe('on a plain tenant', () => {
  const tenant = useTenant();

  test.each([
    [{ project: 'CRM' }, 'project\'s tasks have: "Продажі"'],
    [{ parent_id: 1 }, 'parent has: "Development"'],
  ])('a new task with %j takes a workflow, says which, and can be closed', async (args, note) => {
    const { value, notes } = await tenant.call('create_task', { title: 'New', ...args });
    expect([notes, value.project]).toEqual([
      expect.stringContaining(note),
      expect.objectContaining({ id: expect.any(Number) }),
    ]);
    expect((await tenant.ok('close_task', { task_id: value.id, ...YES })).stage.status).toBe(
      'completed',
    );
  });

  test('a shift moves each deadline by itself, and names the tasks that have none', async () => {
    const { value, notes } = await tenant.call('update_tasks', {
      task_ids: '1,9',
      shift_deadline: '+1w',
      ...YES,
    });
    expect([value, notes]).toMatchObject([
      { records: 2, updated: 1, unchanged: 1, failed: 0 },
      expect.stringContaining('Tasks 9 have no deadline'),
    ]);
    expect((await tenant.row('Tasks', 1, PLACE)).deadline).toBe('2027-02-03T16:00:00.000Z');
  });

  test("a stage's name finds its tasks in every workflow", async () => {
    const found = await tenant.ok('search_tasks', { stage: 'review' });
    expect(titles(found)).toEqual(
      expect.arrayContaining(['Погодити бюджет', 'Approve the colour palette']),
    );
    expect(new Set(found.map(({ stage }) => stage.name))).toEqual(new Set(['Review']));
  });

  test.each([
    [
      'create_tasks',
      { tasks_json: [{ title: 'a', subtasks: [{ title: 'b', asignee: 'me' }] }] },
      /tasks_json\[0\]\.subtasks\[0\].*"assignee"/,
    ],
    ['create_tasks', { tasks_json: [] }, /0 tasks/],
    ['update_tasks', { where_json: {}, close: true, ...YES }, /which tasks/],
    ...[{ active: false }, { assignee: null }, { project: '' }, { filters_json: [] }].map(
      (unset) => [
        'update_tasks',
        { where_json: { my: true, ...unset }, close: true, ...YES },
        /would filter nothing/,
      ],
    ),
    [
      'update_tasks',
      { where_json: { my: true, limit: 1 }, close: true, ...YES },
      /where_json.*"limit"/,
    ],
    [
      'update_tasks',
      { task_ids: '1', deadline: 'today', shift_deadline: '+1d', ...YES },
      /deadline/,
    ],
    ['update_tasks', { task_ids: '1', ...YES }, /changes no field/],
  ])('%s refuses %j', async (name, args, message) => {
    expect((await tenant.fails(name, args)).message).toMatch(message);
    expect(tenant.writes()).toEqual([]);
  });

  test('undo takes several changes back together, and undoing that brings them all back', async () => {
    for (const title of ['One', 'Two', 'Three'])
      await tenant.ok('update_task', { task_id: 1, title, ...YES });
    expect(await tenant.ok('undo', { last: 2, ...YES })).toMatchObject({
      undone: true,
      change_ids: [expect.any(String), expect.any(String)],
    });
    expect((await tenant.row('Tasks', 1, PLACE)).title).toBe('One');
    await tenant.ok('undo', { change_id: (await tenant.ok('list_changes'))[0].change_id, ...YES });
    expect((await tenant.ok('list_changes')).map(({ state }) => state)).toEqual([
      'applied',
      'undone',
      'applied',
      'applied',
      'applied',
    ]);
  });
});

describe('a shift by working days', () => {
  const tenant = useTenant();

  test('comments, and shows the new dates', async () => {
    await setValues(tenant, 'Tasks', 1, { deadline: '2027-01-22T16:00:00Z' });
    await setValues(tenant, 'Tasks', 2, { deadline: '2027-01-24T16:00:00Z' });
    const { deadlines } = await tenant.applied('update_tasks', {
      task_ids: '1,2',
      shift_deadline: '+3wd',
      comment: 'Moved',
      confirm: true,
    });
    expect(deadlines.map(({ deadline }) => deadline)).toEqual(
      Array(2).fill('2027-01-27T18:00+02:00'),
    );
    expect(
      await tenant.rows('TasksComments', {}, [
        { field: 'content', comparator: '=', value: '<p>Moved</p>' },
      ]),
    ).toHaveLength(2);
  });
});
