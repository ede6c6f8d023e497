import { expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { titles, useTenant } from '../support/harness.js';
import { useFolders } from '../support/programs.js';

// Model-written requests of an operations manager, each of which once tripped an agent.

const tenant = useTenant({ rows: 30 });
const folder = useFolders();
const daily = () => tenant.connect({ SUPPA_TOOLSETS: 'daily' });

test('Move every unfinished task in Website Redesign one week later', async () => {
  const count = async (flag) =>
    (
      await tenant.ok('update_tasks', {
        where_json: { project: 'Website', [flag]: true },
        shift_deadline: '+1w',
      })
    ).proposed_changes.update;
  expect((await count('unfinished')) - (await count('active'))).toBe(1);
});

test('Зроби рахунки за шаблоном і назви їх кодами угод', async () => {
  const output_path = folder();
  await tenant.ok('fill_template', {
    template: 'examples/templates/invoice.docx',
    entity_name: 'Deals',
    record_ids: '2,3',
    file_name: '{code}.docx',
    output_path,
  });
  expect(readdirSync(output_path)).toEqual(['002.docx', '003.docx']);
  expect(await tenant.ok('read_file', { file_path: join(output_path, '003.docx') })).toContain(
    '20 січня 2027',
  );
});

test('Створи завдання з чеклістом', async () => {
  const checklist = ['Слайди, роздатка', 'Переговорна'];
  const { id } = await tenant.ok('create_task', {
    title: 'Навчання',
    checklist: JSON.stringify(checklist),
  });
  expect(titles((await tenant.ok('get_task', { task_id: id })).checklists)).toEqual(checklist);
});

test('Add a page to the Company Handbook', async () => {
  expect((await tenant.ok('search', { query: 'Company Handbook' })).results).toContainEqual(
    expect.objectContaining({ doc: { id: 1, title: 'Company Handbook' } }),
  );
});

test('Які автоматизації увімкнені, і що кожна робить?', async () => {
  const { nodes, running } = await tenant.ok('get_automation', { automation_id: 1 });
  expect([nodes, running.nodes].map((all) => all[1].parameters.value)).toEqual([50_000, 100_000]);
});

test('How many open tasks does each person have?', async () => {
  const sql = "select count(*) as count from Tasks where status in ('active', 'inprogress')";
  expect(await tenant.ok('query', { sql })).toEqual([
    await tenant.ok('count_tasks', { active: true }),
  ]);
});

test('Перенеси Renew TLS certificates на тиждень і віддай Анні Міллер', async () => {
  const { text } = await tenant.call('update_tasks', {
    where_json: { search: 'Renew TLS certificates' },
    shift_deadline: '+1w',
    assignee: 'Анна Міллер',
  });
  expect(text).toContain('Tasks 29 are closed, and stay so');
});

test('Move the trade fair by two weeks, and say so on each task', async () => {
  const shift = { shift_deadline: '+2w', comment: 'Moved by two weeks', confirm: true };
  const { value, notes } = await tenant.call('update_tasks', { task_ids: '1,900', ...shift });
  expect(value).toMatchObject({ updated: 1, commented: 1 });
  expect(notes).toContain('Tasks 900 have no deadline to shift, and so get no comment');
  expect(await tenant.ok('get_comments', { task_id: 900 })).toEqual([]);
});

test('Вистав рахунок за угодою, у якій немає позицій', async () => {
  const { value, notes } = await tenant.call('fill_template', {
    template: 'examples/templates/invoice.docx',
    entity_name: 'Deals',
    record_ids: '28',
    output_path: folder(),
  });
  expect([value.empty['{#items}'], notes]).toEqual([
    'in record 28',
    expect.stringContaining('records 28 have gaps'),
  ]);
});

test('Which task has the redesign brief?', async () => {
  expect((await tenant.ok('search', { query: 'redesign-brief' })).results).toContainEqual(
    expect.objectContaining({
      attached_to: [{ id: 'Tasks:1', title: 'Launch the new home page', field: 'attachments' }],
    }),
  );
});

test.each([
  ['log time spent', 'create_record'],
  ['add a field with a list of values to an entity', 'add_field'],
  ['full backup with attachments', 'create_backup'],
  ['add checklist to task', 'create_task'],
  ['add a stage to a project workflow', 'list_stages'],
  ['offboard user: hand over work and deactivate access', 'hand_over'],
])('"%s" finds %s', async (query, name) => {
  expect((await (await daily()).ok('find_tools', { query })).map((tool) => tool.name)).toContain(
    name,
  );
});

test('one wrong name does not cost the others', async () => {
  const { value, notes } = await (
    await daily()
  ).call('find_tools', { names: 'restore_records,add_field' });
  expect([value.map(({ name }) => name), notes]).toEqual([
    ['add_field'],
    expect.stringContaining('"restore_record"'),
  ]);
});

test('Give Audit accessibility to Anna Bondar, and leave her a comment there', async () => {
  const args = { task: 'Audit accessibility', assignee: 'Anna Bondar', comment: 'Checkout first' };
  const { value, text } = await tenant.call('update_task', args);
  expect([text, tenant.writes()]).toEqual([expect.stringContaining('Checkout first'), []]);
  await tenant.ok('update_task', { ...args, confirm: true, preview_id: value.preview_id });
  const shown = async () => (await tenant.call('get_task', { task: args.task })).text;
  expect(await shown()).toMatch(/Anna Bondar.*Checkout first/);
  await tenant.applied('undo', { confirm: true });
  expect(await shown()).not.toMatch(/Anna Bondar|Checkout first/);
});

test.each([
  ['бухгалтер Андрій', 9],
  ['Андрій Бойко (Frontend Developer)', 8],
  ['Anna QA', 4],
  ['бухгалтер Тарас', undefined],
  ['бухгалтер', undefined],
])('Створи задачу: %s', async (assignee, id) => {
  const { value } = await tenant.call('create_task', { title: 'Звірити оплати', assignee });
  expect(value.assignedTo?.id ?? value.error.code).toBe(id ?? 'not_found');
});

test('Угоду 017 виграли: a code is never taken for an id', async () => {
  await tenant.raw('data/Deals/update/17', { fields: { code: 'X' } });
  const change = (record) =>
    tenant.call('update_record', { entity_name: 'Deals', record, fields_json: { stage: 'won' } });
  for (const record of ['017', '17'])
    expect((await change(record)).value.error.code).toBe('not_found');
  const fields_json = { owner: '017', product: 'Кава' };
  const item = await tenant.call('create_record', { entity_name: 'DealsItems', fields_json });
  expect([item.isError, tenant.writes()]).toEqual([true, []]);

  const [id] = await tenant.insert('Deals', { title: 'Кава', code: '017' });
  for (const record of ['017', 'кава']) expect((await change(record)).value.target.id).toBe(id);
});

test('Скільки угод ми виграли? An entity goes by its title, and names its custom fields', async () => {
  expect((await tenant.ok('describe_entity', { entity_name: 'угоди' })).name).toBe('Deals');
  expect((await tenant.ok('describe_entity', { entity_name: 'Deal items' })).name).toBe(
    'DealsItems',
  );
  expect((await tenant.call('describe_entity', { entity_name: 'Companies' })).notes).toContain(
    'district',
  );
  expect((await tenant.fails('describe_entity', { entity_name: 'клієнти' })).message).toContain(
    'Companies',
  );
  const hidden = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Deals' });
  expect((await hidden.fails('describe_entity', { entity_name: 'угоди' })).message).not.toContain(
    'Deals',
  );
});

test('Зроби сторінку і дай на неї посилання', async () => {
  const { notes } = await tenant.call('create_page', { doc_id: 1, title: 'Заперечення' });
  expect(notes).toContain('links.page');
});

test('Ігор прислав правки по угодах: a percentage does not become 0 or 1 on its way through SQL', async () => {
  const files_json = { f: { content: 'Угода;Імовірність\n23;60%\n24;40%' } };
  const change = (probability) =>
    tenant.call('update_records', {
      entity_name: 'Deals',
      sql: `select "Угода" as id, ${probability} as probability from f`,
      files_json,
    });
  expect((await change('"Імовірність"')).value.error.next).toContain('by 100');
  const { text, notes } = await change('"Імовірність" * 100');
  expect([text, notes]).toEqual([
    expect.stringContaining('"probability":60'),
    expect.stringContaining('60% is 0.6'),
  ]);
});

test('Вивантаж для бухгалтерії: a CSV for people has local times, and imports back unchanged', async () => {
  await tenant.raw('data/Deals/update/1', { fields: { closedAt: '2026-12-31T22:30:00Z' } });
  const [deals, file_path] = [{ entity_name: 'Deals' }, join(folder(), 'угоди.csv')];
  await tenant.ok('export_records', { ...deals, output_path: file_path, titles: true });
  expect(readFileSync(file_path, 'utf8')).toContain(',2027-01-01 00:30:00,');
  const back = await tenant.ok('import_records', { ...deals, file_path, key_fields: 'id' });
  expect(back.proposed_changes).toMatchObject({ update: 0, unchanged: 30 });
});

test('I want a form for staff: a web form can be sent, and its answer says where the records are', async () => {
  const form = { name: 'Request', form_type: 'webform', entity_name: 'Deals', fields: 'title' };
  const { value, notes } = await tenant.call('create_form', form);
  const { data } = await tenant.row('Forms', value.id, { data: true });
  expect(data.formSettings.showSubmitButton).toBe(true);
  expect(notes).toContain(`${tenant.sandbox.url}/entity/Deals`);
});

test('Поверни як було: a confirmation with one argument more is told how to succeed', async () => {
  await tenant.ok('create_task', { title: 'Зайва' });
  const { preview_id, proposed_changes } = await tenant.ok('undo');
  const { change_id } = proposed_changes;
  const error = await tenant.fails('undo', { change_id, preview_id, confirm: true });
  expect(error.next).toContain('adding only confirm and preview_id');
  expect((await tenant.ok('undo', { preview_id, confirm: true })).undone).toBe(true);
});

test.each([
  ['03/12/2026', '15/12/2026', '2026-12-03'],
  ['03/12/2026', '12/15/2026', '2026-03-12'],
])('Finance sent payments: %s beside %s is %s', async (open, clear, day) => {
  const content = `title,expectedClose\na,${open}\nb,${clear}`;
  const select = (text) =>
    tenant.call('query', {
      sql: 'select expectedClose as day from f',
      files_json: { f: { content: text } },
    });
  expect((await select(content)).value[0]).toEqual({ day });
  const { proposed_changes } = await tenant.ok('import_records', { entity_name: 'Deals', content });
  expect(proposed_changes.sample_new[0].new.expectedClose).toBe(day);
  const mixed = await select(`${content}\nc,15/12/2026\nd,12/15/2026`);
  expect(mixed.value.error.next).toContain('date_order');
});
