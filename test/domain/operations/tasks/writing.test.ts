import { describe, expect, test } from '@jest/globals';
import { ids, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const stageId = (name) => tenant.idOf('StageWorkflows', 'name', name);

describe('create_task', () => {
  test('takes everything by name in one call and one write', async () => {
    const { id } = await tenant.ok('create_task', {
      title: '[1]',
      description: 'a < b\nдругий рядок',
      assignee: 'taras',
      project: '100% uptime',
      stage: 'in progress',
      type: 'зустріч',
      priority: 'HIGH',
      deadline: 'tomorrow',
      fields_json: { watchers: ['me', 3], tags: { add: ['терміново'] } },
    });
    expect(tenant.writes()).toHaveLength(1);
    const expected = {
      title: '[1]',
      htmlDescription: '<p>a &lt; b<br>другий рядок</p>',
      deadline: '2027-01-21T21:59:59.000Z',
      assignedTo: { fullName: 'Taras Shevchuk' },
      project: { title: '100% Uptime' },
      stage: { name: 'In Progress' },
      workflow: { name: 'Development' },
      type: { title: 'Зустріч' },
      priority: { value: 'high' },
      watchers: [{ id: 1 }, { id: 3 }],
      tags: [{ name: 'терміново' }],
    };
    const [name, title] = [{ name: true }, { title: true }];
    const fields = {
      title: true,
      htmlDescription: true,
      deadline: true,
      watchers: true,
      assignedTo: { fullName: true },
      priority: { value: true },
    };
    const stored = await tenant.row('Tasks', id, {
      ...fields,
      project: title,
      type: title,
      stage: name,
      workflow: name,
      tags: name,
    });
    expect(stored).toMatchObject(expected);
  });

  test.each([
    [{ assignee: 'Anna' }, 'ambiguous', /Anna Miller \(id 3.*Anna Bondar \(id 4/],
    [{ assignee: 'Андрій Бойко' }, 'ambiguous', /matches 2 records/],
    [{ stage: 'Review' }, 'ambiguous', /Development.*Продажі/],
    [{ assignee: 'Taras Shevchyk' }, 'not_found', /nearest is "Taras Shevchuk"/],
    [{ assignee: 'nna' }, 'not_found', /matches no record/],
    [{ project: '10_0 Uptime' }, 'not_found', /matches no record/],
    [{ priority: 'asap' }, 'not_found', /no value "asap"/],
    [{ assignee: 'me', assigned_to_id: 2 }, 'invalid_argument', /both by name and by id/],
    [{ deadline: 'today', fields_json: { deadline: null } }, 'invalid_argument', /Two arguments/],
    [{ deadline: '03/04/2027' }, 'invalid_argument', /can mean/],
  ])('refuses %j and writes nothing', async (args, code, message) => {
    expect(await tenant.fails('create_task', { title: 'x', ...args })).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    expect(tenant.writes()).toEqual([]);
  });

  test('a workflow alone starts the task at its first stage', async () => {
    expect((await tenant.ok('create_task', { title: 'x', workflow_id: 1 })).stage.name).toBe(
      'Backlog',
    );
  });

  test('a long description is not echoed back', async () => {
    const task = await tenant.ok('create_task', { title: 'x', description: 'д'.repeat(993) });
    expect(task.htmlDescription).toBe('<1000 chars — identical to the value this call wrote>');
  });
});

describe('update_task', () => {
  test('previews current and proposed values, readably', async () => {
    const preview = await tenant.ok('update_task', {
      task_id: 1,
      assignee: 'Ігор',
      description: 'x'.repeat(300),
      clear: 'project',
    });
    expect(preview.target).toMatchObject({
      entity: 'Tasks',
      id: 1,
      title: 'Launch the new home page',
    });
    expect(preview.current).toMatchObject({
      assignedTo: { id: 1, fullName: 'Олена Коваль' },
      project: { title: 'Website Redesign' },
    });
    expect(preview.proposed_changes).toEqual({
      assignedTo: { id: 5, fullName: 'Ігор Мельник' },
      htmlDescription: "<300 chars — unchanged from this call's arguments>",
      project: null,
    });
  });

  test('a blank wipes nothing, and clear does', async () => {
    await tenant.ok('update_task', {
      task_id: 1,
      description: '',
      project: null,
      clear: ['deadline', 'assignee'],
      confirm: true,
    });
    expect(tenant.writes().map(({ body }) => body)).toEqual([
      { fields: { deadline: null, assignedTo: null } },
    ]);
  });

  test('a preview goes stale when the value or the arguments change', async () => {
    const args = { task_id: 1, title: 'Mine' };
    const { preview_id } = await tenant.ok('update_task', args);
    const apply = (more = {}) =>
      tenant.fails('update_task', { ...args, confirm: true, preview_id, ...more });
    expect((await apply({ title: 'Other' })).code).toBe('stale_preview');
    await tenant.raw('data/Tasks/update/1', { fields: { title: 'Theirs' } });
    expect((await apply()).code).toBe('stale_preview');
    expect(tenant.writes()).toEqual([]);
  });

  test('add and remove keep the rest of a to-many field', async () => {
    const fields_json = { watchers: { add: ['Sean', 3], remove: [2] } };
    const { value, notes } = await tenant.call('update_task', {
      task_id: 1,
      fields_json,
      confirm: true,
    });
    expect(value.watchers.map((user) => user.fullName)).toEqual(['Anna Miller', 'Sean McDonald']);
    expect(notes).toMatch(/^change_id: \w+$/);
  });

  test('a plain array names what it drops, in the preview and when applied', async () => {
    const args = { task_id: 1, fields_json: { watchers: [3] } };
    expect((await tenant.ok('update_task', args)).warnings).toEqual([
      expect.stringContaining('drops Taras Shevchuk (id 2)'),
    ]);
    const { value, notes } = await tenant.call('update_task', { ...args, confirm: true });
    expect(ids(value.watchers)).toEqual([3]);
    expect(notes).toContain('Taras Shevchuk');
  });

  test.each([{}, { assigned_to_id: 9999 }, { title: 'x', clear: 'title' }, { clear: 'dedline' }])(
    'refuses %j',
    async (args) => {
      await tenant.fails('update_task', { task_id: 1, confirm: true, ...args });
      expect(tenant.writes()).toEqual([]);
    },
  );
});

describe('stages', () => {
  test("a stage's name is read within the task's workflow", async () => {
    expect(
      (await tenant.ok('move_task', { task_id: 16, stage: 'review', confirm: true })).stage.id,
    ).toBe(11);
    expect(
      (await tenant.ok('move_task', { task_id: 1, stage: 'review', confirm: true })).stage.id,
    ).toBe(4);
  });

  test('a stage of another workflow is refused by every tool', async () => {
    const stage = await stageId('Завершено');
    const confirm = true;
    const calls = [
      ['move_task', { task_id: 1, stage_id: stage, confirm }],
      ['update_task', { task_id: 1, fields_json: { stage: { id: stage } }, confirm }],
      ['update_task', { task_id: 16, workflow_id: 1, confirm }],
      ['update_record', { entity_name: 'Tasks', record_id: 1, fields_json: { stage }, confirm }],
      ['create_task', { title: 'x', workflow_id: 1, stage_id: stage }],
    ];
    for (const [name, args] of calls) {
      expect(await tenant.fails(name, args)).toMatchObject({
        code: 'conflict',
        next: expect.stringContaining('Backlog'),
      });
    }
    expect(
      (await tenant.fails('move_task', { task_id: 1, stage: 'Завершено', confirm })).next,
    ).toContain('Backlog');
    expect(tenant.writes()).toEqual([]);
  });

  test('a workflow and a stage change together', async () => {
    const task = await tenant.ok('update_task', {
      task_id: 16,
      workflow_id: 1,
      stage: 'Review',
      confirm: true,
    });
    expect(task).toMatchObject({ workflow: { name: 'Development' }, stage: { id: 4 } });
  });

  test("close_task uses the workflow's completed stage", async () => {
    expect((await tenant.ok('close_task', { task_id: 16, confirm: true })).stage).toMatchObject({
      name: 'Завершено',
      status: 'completed',
    });
    expect((await tenant.call('close_task', { task_id: 16 })).notes).toContain('already closed');
  });

  test('a task with no workflow is closed in the usual one, or takes that of a stage', async () => {
    expect((await tenant.ok('close_task', { task_id: 40 })).proposed_changes).toMatchObject({
      stage: { name: 'Done' },
      workflow: { name: 'Development' },
    });
    expect(
      (await tenant.ok('move_task', { task_id: 40, stage: 'Done' })).proposed_changes,
    ).toMatchObject({
      stage: { name: 'Done' },
      workflow: { name: 'Development' },
    });
  });
});

test('digits name a project only in full, and are otherwise its id', async () => {
  const [, year] = await tenant.insert('Projects', { title: 'Sprint 2' }, { title: '2027' });
  const projectOf = async (project) =>
    (await tenant.ok('create_task', { title: 'x', project })).project.id;
  expect(await projectOf('2')).toBe(2);
  expect(await projectOf('1')).toBe(1);
  expect(await projectOf('2027')).toBe(year);
});

test('a description that would be stripped to nothing does not wipe the old one', async () => {
  const description = '<script>track()</script>';
  const error = await tenant.fails('update_task', { task_id: 1, description, confirm: true });
  expect(error.message).toMatch(/htmlDescription is HTML that holds nothing/);
  expect(tenant.writes()).toEqual([]);
});

test('a task cannot become a subtask of itself or of its own subtasks', async () => {
  const [top, other] = await tenant.insert('Tasks', { title: 'top' }, { title: 'other' });
  const [child] = await tenant.insert('Tasks', { title: 'child', parent: { id: top } });
  const under = (parent) => ({ task_id: top, fields_json: { parent }, confirm: true });
  for (const parent of [top, child]) {
    expect((await tenant.fails('update_task', under(parent))).code).toBe('conflict');
  }
  expect(tenant.writes()).toEqual([]);
  expect((await tenant.ok('update_task', under(other))).parent.id).toBe(other);
});
