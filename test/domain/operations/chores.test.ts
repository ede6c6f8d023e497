import { describe, expect, test } from '@jest/globals';
import { join } from 'node:path';
import { answers, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { useFolders } from '../../support/programs.js';
import { remove, setValues } from '../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const is = (field, value) => [{ field, comparator: '=', value }];
const undo = () => tenant.applied('undo', { confirm: true });

describe('copy_task', () => {
  const ASKED = {
    title: true,
    htmlDescription: true,
    watchers: { id: true },
    tags: { id: true },
    priority: { id: true },
  };

  test('copies every depth, unticked and at the first stage, and keeps local times across a change of the clocks', async () => {
    await setValues(tenant, 'Tasks', 1, { deadline: '2027-02-20T16:00:00Z' });
    for (const id of [2, 3, 4])
      await setValues(tenant, 'Tasks', id, { deadline: '2027-02-10T08:30:00Z' });
    await tenant.insert('Tasks', { title: 'Deep', parent: { id: 3 } });
    const { id, tasks } = await tenant.applied('copy_task', { task_id: 1, start: '2027-03-22' });
    expect(tasks.map(({ due }) => due)).toEqual([
      '2027-04-01T18:00+03:00',
      ...Array(3).fill('2027-03-22T10:30+02:00'),
      undefined,
    ]);
    expect([tasks[4].parent.id, new Set(tasks.map(({ stage }) => stage.name))]).toEqual([
      tasks[2].id,
      new Set(['Backlog']),
    ]);
    expect({ ...(await tenant.row('Tasks', id, ASKED)), id: 1 }).toEqual(
      await tenant.row('Tasks', 1, ASKED),
    );
    expect(
      await tenant.row('Tasks', id, {
        checklists: { isDone: true },
        comments: { id: true },
        approves: { id: true },
      }),
    ).toMatchObject({
      checklists: [{ isDone: false }, { isDone: false }],
      comments: [],
      approves: [],
    });
    expect(await undo()).toMatchObject({ undone: true, deleted: 7 });
  });

  test("a new assignee takes the task, and not somebody else's subtask", async () => {
    const { tasks } = await tenant.applied('copy_task', {
      task_id: 1,
      title: 'Again',
      assignee: 'Taras',
    });
    expect(tasks.slice(0, 2)).toMatchObject([
      { title: 'Again', assignedTo: { id: 2 } },
      { assignedTo: { id: 3 } },
    ]);
  });
});

describe('hand_over', () => {
  const TO_ANNA = { from: 'Taras', to: 'Anna Miller' };
  const count = async (entity, field) =>
    (await tenant.rows(entity, {}, is(`${field}.id`, 2))).length;

  test('moves duties, leaves history and closed tasks, names what is shared, and is one undo', async () => {
    await setValues(tenant, 'Deals', 1, { owner: { id: 2 } });
    await setValues(tenant, 'Tasks', 5, { author: { id: 2 } });
    await setValues(tenant, 'Docs', 1, { editUsers: [{ id: 2 }] });
    const counts = () =>
      Promise.all([
        count('Tasks', 'assignedTo'),
        count('Tasks', 'watchers'),
        count('Deals', 'owner'),
        count('Tasks', 'author'),
        count('Docs', 'editUsers'),
      ]);
    const [before, preview] = [await counts(), await tenant.ok('hand_over', TO_ANNA)];
    expect(preview.proposed_changes.handed_over).toContainEqual({
      entity: 'Tasks',
      field: 'assignedTo',
      count: before[0] - 1,
    });
    expect(preview.warnings.join()).toContain('Company Handbook');
    await tenant.applied('hand_over', {
      ...TO_ANNA,
      confirm: true,
      preview_id: preview.preview_id,
    });
    expect(await counts()).toEqual([1, 0, 0, before[3], 1]);
    await undo();
    expect(await counts()).toEqual(before);
  });

  test('takes ids, and leaves a closed deal and the fields that are not named', async () => {
    await setValues(tenant, 'Deals', 1, { owner: { id: 2 }, closedAt: '2027-01-01T10:00:00Z' });
    const { handed_over } = await tenant.applied('hand_over', {
      from: '2',
      to: '3',
      fields: 'assignedTo,owner',
      confirm: true,
    });
    expect(handed_over).toEqual([{ entity: 'Tasks', field: 'assignedTo', count: 5 }]);
  });

  test('finds a person whose account is deleted already', async () => {
    await remove(tenant, 'Users', 2);
    const { handed_over } = await tenant.applied('hand_over', {
      ...TO_ANNA,
      entity_names: 'Tasks',
      include_closed: true,
      confirm: true,
    });
    expect(handed_over).toEqual([
      { entity: 'Tasks', field: 'assignedTo', count: 6 },
      { entity: 'Tasks', field: 'watchers', count: 1 },
    ]);
  });
});

describe('convert_field', () => {
  const CITY = { entity_name: 'Companies', field_name: 'city' };
  const cities = async (shape = true) =>
    (await tenant.rows('Companies', { city: shape }))
      .sort((a, b) => a.id - b.id)
      .map(({ city }) => city);
  async function typed(...texts) {
    for (const id of [1, 2, 3, 4, 5, 6])
      await setValues(tenant, 'Companies', id, { city: texts[id - 1] ?? null });
  }
  const convert = (args, agent = tenant) =>
    agent.applied('convert_field', { ...CITY, confirm: true, ...args });

  test('writes nothing until mapping_json settles each value, and undo swaps back', async () => {
    await typed('1 250,50', '0,125', 'n/a', 'n/a');
    const preview = await tenant.ok('convert_field', { ...CITY, field_type: 'numeric' });
    expect(preview.proposed_changes.unconverted).toMatchObject([{ value: 'n/a', records: 2 }]);
    expect(
      (await tenant.fails('convert_field', { ...CITY, field_type: 'numeric', confirm: true }))
        .message,
    ).toContain('"n/a"');
    expect(tenant.writes()).toEqual([]);
    expect(await convert({ field_type: 'numeric', mapping_json: { 'n/a': null } })).toMatchObject({
      old_field: 'cityOld',
      filled: 2,
    });
    expect((await cities()).slice(0, 3).map((city) => city && Number(city))).toEqual([
      1250.5,
      0.125,
      null,
    ]);
    await undo();
    expect((await cities()).slice(0, 3)).toEqual(['1 250,50', '0,125', 'n/a']);
  });

  test.each([
    [{ field_type: 'enum' }, ['Київ', 'Київ', ' київ', 'Львів'], ['Київ', 'Київ', 'Київ', 'Львів']],
    [{ field_type: 'date' }, ['31.01.2027', '1 лютого 2027'], ['2027-01-31', '2027-02-01']],
    [{ field_type: 'relation', relation_entity: 'Users' }, ['anna miller'], ['Anna Miller']],
  ])('%j and back to text', async (type, texts, back) => {
    await typed(...texts);
    await convert(type);
    expect(await convert({ field_type: 'text' })).toMatchObject({ old_field: 'cityOld2' });
    expect((await cities()).filter(Boolean)).toEqual(back);
  });

  test('a run that stopped between the two renames is run again, and the rules move to the new field', async () => {
    await tenant.applied('update_field', { ...CITY, required: true, confirm: true });
    let renames = 0;
    proxy.on(/field/i, (exchange) =>
      JSON.stringify(exchange.body ?? '').includes('"city"') &&
      tenant.writes().length > 9 &&
      (renames += 1) === 1
        ? answers(400, { message: 'No' })(exchange)
        : exchange.forward(),
    );
    const agent = await proxy.connect();
    await agent.fails('convert_field', { ...CITY, field_type: 'enum', confirm: true });
    proxy.clear();
    expect(await convert({ field_type: 'enum' }, agent)).toMatchObject({
      filled: 0,
      old_field: 'cityOld',
    });
    const { fields } = await tenant.ok('describe_entity', { entity_name: 'Companies' });
    expect(
      fields
        .filter(({ name }) => /^city/.test(name))
        .map(({ name, type, notNull }) => [name, type, notNull]),
    ).toEqual([
      ['cityOld', 'text', undefined],
      ['city', 'enum', true],
    ]);
  });

  test("never writes over a field of somebody's own that has one of its names", async () => {
    await typed('01.02.2027');
    for (const [field_name, field_type] of [
      ['cityAsDate', 'date'],
      ['cityOld', 'text'],
    ])
      await tenant.ok('add_field', { ...CITY, field_name, field_type });
    await setValues(tenant, 'Companies', 1, { cityAsDate: '2001-01-01', cityOld: 'Ours' });
    await convert({ field_type: 'date' });
    expect(
      await tenant.row('Companies', 1, { city: true, cityAsDate: true, cityOld: true }),
    ).toMatchObject({ city: '2027-02-01', cityAsDate: '2001-01-01', cityOld: 'Ours' });
    expect((await tenant.ok('undo')).warnings.join()).toContain(
      'entered since stays in cityAsDate2',
    );
  });

  test('an enum that comes back from text has its own values again', async () => {
    const STAGE = { entity_name: 'Deals', field_name: 'stage' };
    const stages = () => tenant.rows('Deals', { stage: { id: true } });
    const before = await stages();
    await convert({ ...STAGE, field_type: 'text' });
    await convert({ ...STAGE, field_type: 'enum' });
    expect(await stages()).toEqual(before);
  });

  test('names the forms and automations that use the field', async () => {
    const { warnings } = await tenant.ok('convert_field', {
      entity_name: 'Deals',
      field_name: 'amount',
      field_type: 'text',
    });
    expect(warnings.join()).toMatch(/Deal card.*Review big deals/);
  });
});

describe('check_tenant', () => {
  test('finds what is planted, and a mending call mends', async () => {
    await remove(tenant, 'Users', 2);
    await remove(tenant, 'Companies', 5);
    await tenant.insert('Companies', { name: 'ТОВ «Карпатська кава»' });
    await setValues(tenant, 'Deals', 2, { title: '' });
    await tenant.applied('update_field', {
      entity_name: 'Deals',
      field_name: 'amount',
      new_name: 'sum',
      confirm: true,
    });
    const { findings, not_checked, path } = await tenant.ok('check_tenant', {
      output_path: join(folder(), 'check.xlsx'),
    });
    const found = (check) => findings.find((one) => one.check === check);
    expect([...new Set(findings.map(({ check }) => check))].sort()).toEqual(
      'broken_automations broken_forms deleted_assignees deleted_links duplicates empty_required failing_runs no_workflow not_searchable public unpublished unused_fields'.split(
        ' ',
      ),
    );
    expect([found('deleted_assignees').count, not_checked]).toEqual([5, []]);
    expect(await tenant.ok('read_file', { file_path: path, find: 'duplicates' })).toContain(
      'Карпатська кава',
    );
    for (const check of ['duplicates', 'deleted_assignees', 'not_searchable', 'broken_forms']) {
      const [, operation, args] = /^(\w+) (.*)/.exec(found(check).mend.replace('<a person>', 'me'));
      await tenant.applied(operation, { ...JSON.parse(args), confirm: true });
      expect((await tenant.ok('check_tenant', { checks: check })).findings).not.toContainEqual(
        found(check),
      );
    }
  });

  test('gives a call that runs for a custom field that nobody fills', async () => {
    const entity_name = 'Companies';
    await tenant.insert(entity_name, ...['a', 'b', 'c', 'd'].map((name) => ({ name })));
    const { findings } = await tenant.ok('check_tenant', {
      entity_names: entity_name,
      checks: 'unused_fields',
    });
    expect(findings).toMatchObject([{ examples: ['customFields.district'] }]);
    const [{ mend }] = findings;
    const [, operation, args] = /^(\w+) (.*)/.exec(mend);
    expect(await tenant.ok(operation, JSON.parse(args))).toContainEqual(
      expect.objectContaining({ name: 'district' }),
    );
  });

  test('names what the tenant refuses, and only reads', async () => {
    proxy.on(/data\/Deals\//, answers(403, { message: 'No' }));
    expect((await (await proxy.connect()).ok('check_tenant')).not_checked).toMatchObject([
      { what: 'Deals' },
    ]);
    expect(tenant.writes()).toEqual([]);
  });
});

test('a data dictionary has titles, rules, values and uses', async () => {
  const text = await tenant.ok('export_schema', { entity_names: 'Deals', format: 'markdown' });
  expect(text).toContain('| probability | Probability | integer | minValue: 0, maxValue: 100 |');
  expect(text).toMatch(/\| stage \|.*Won \(won\).*Deal card/);
});

test('update_tasks shifts by working days, comments, and shows the new dates', async () => {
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
  expect(await tenant.rows('TasksComments', {}, is('content', '<p>Moved</p>'))).toHaveLength(2);
});

test('an update appends to rich text', async () => {
  const { notes } = await tenant.row('Deals', 1, { notes: true });
  await tenant.applied('update_record', {
    entity_name: 'Deals',
    record_id: 1,
    fields_json: { notes: { append: 'a < b' } },
    confirm: true,
  });
  expect((await tenant.row('Deals', 1, { notes: true })).notes).toBe(`${notes}<p>a &lt; b</p>`);
});

test('edit_page replaces every occurrence if it is told to', async () => {
  await tenant.applied('write_page', {
    page_id: 1,
    markdown: 'Acme and [Acme](https://example.com/Acme)\n\n- Acme',
    confirm: true,
  });
  await tenant.applied('edit_page', {
    page_id: 1,
    old_text: 'Acme',
    new_text: 'Beta',
    replace_all: true,
    confirm: true,
  });
  expect((await tenant.ok('read_page', { page_id: 1 })).match(/Acme|Beta/g)).toEqual([
    'Beta',
    'Beta',
    'Acme',
    'Beta',
  ]);
});

test('my_work has my unticked items and my records', async () => {
  const { checklist_items, records } = await tenant.ok('my_work', { limit: 50 });
  const open = [...is('owner.id', 1), { field: 'closedAt', comparator: 'is null' }];
  expect(checklist_items.map(({ title }) => title)).toEqual(['Check analytics']);
  expect(records.map(({ id }) => id).sort()).toEqual(
    (await tenant.rows('Deals', {}, open)).map(({ id }) => id).sort(),
  );
});

test('move_attachments takes a filter', async () => {
  const args = {
    entity_name: 'Deals',
    from_field: 'attachments',
    to_field: 'contract',
    confirm: true,
  };
  expect(
    await tenant.applied('move_attachments', { ...args, filters_json: is('code', '001') }),
  ).toMatchObject({ records: 1, files: 1 });
});

test.each(['a task that repeats every week', 'задача щопонеділка'])(
  'find_tools leads from "%s" to an example that can be published',
  async (query) => {
    const agent = await tenant.connect({ SUPPA_TOOLSETS: 'daily' });
    const { description } = (await agent.ok('find_tools', { query })).find(
      ({ name }) => name === 'create_automation',
    );
    const [, nodes_json, edges_json] = /nodes_json=(.*), edges_json=(\[.*\])/.exec(description);
    const { id } = await agent.ok('create_automation', { name: 'Weekly', nodes_json, edges_json });
    expect(
      await agent.applied('publish_automation', { automation_id: id, confirm: true }),
    ).toMatchObject({ active: true });
  },
);
