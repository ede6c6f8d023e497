import { expect, test } from '@jest/globals';
import { bestMatches } from '../../../../src/domain/base/text/name-matching.js';
import { nearest } from '../../../../src/domain/base/text/nearest.js';
import { ids, useTenant } from '../../../support/harness.js';

const tenant = useTenant();

const assigned = (value, comparator = '=') => ({
  entity_name: 'Tasks',
  filters_json: [{ field: 'assignedTo', comparator, value }],
});

async function assigneeFor(assignee) {
  const { id } = await tenant.ok('create_task', { title: 'Call', assignee });
  return (await tenant.row('Tasks', id, { assignedTo: { id: true } })).assignedTo.id;
}

test.each([
  ['Тарас', 2],
  ['Бондар', 4],
  ['Igor Melnyk', 5],
  ['Mariana Hnatiuk', 6],
  ['Коваль Олена Петрівна', 1],
  ['Коваль О.П.', 1],
  ['T. Shevchuk', 2],
])('%s is person %i in a filter and in a search', async (name, id) => {
  const found = await tenant.ok('search_records', assigned(name));
  expect(found).toEqual(await tenant.ok('search_records', assigned(id)));
  expect(ids(await tenant.ok('search_users', { name }))).toEqual([id]);
});

test.each([
  ['Андрій Бойко', '=', 'ambiguous'],
  [['Ігор', 'Ніхто'], 'in', 'not_found'],
  ['Коваль К.', '!=', 'not_found'],
])('the filter %j %s is %s', async (value, comparator, code) => {
  expect(await tenant.fails('search_records', assigned(value, comparator))).toMatchObject({ code });
});

test('a name beyond the first page is found, and so is an address', async () => {
  const crowd = Array.from({ length: 320 }, (_, at) => ({
    firstName: 'Тетяна',
    lastName: `Мороз${at}`,
  }));
  const yan = { firstName: 'Ян', lastName: 'Новак', email: 'Yan.Novak@example.com' };
  const added = await tenant.insert(
    'Users',
    { firstName: 'Яна', lastName: 'Коваль' },
    ...crowd,
    yan,
  );
  expect(await assigneeFor('Ян')).toBe(added.at(-1));
  expect(await assigneeFor('yan.novak@example.com')).toBe(added.at(-1));
});

test('an import takes whole names in any order, and no prefix', async () => {
  const [yan] = await tenant.insert('Users', { firstName: 'Ян', email: 'yan@example.com' });
  const run = (...names) => {
    const content = ['title,assignedTo', ...names.map((name) => `Imported,${name}`)].join('\n');
    return tenant.call('import_records', { entity_name: 'Tasks', content, dry_run: false });
  };
  expect((await run('Олена Ков')).text).toContain('names no record');
  await run('Коваль Олена', 'Шевчук Тарас', 'Yan@example.com');
  const filters = [{ field: 'title', comparator: '=', value: 'Imported' }];
  const rows = await tenant.rows('Tasks', { assignedTo: { id: true } }, filters);
  expect(rows.map((row) => row.assignedTo.id)).toEqual([1, 2, yan]);
});

test.each([
  ['Anna Bondar', ['Анна Бондар', 'Anna Bondar'], ['Anna Bondar']],
  ['Anna Bondar', ['Анна Бондар', 'Anna Bondarenko'], ['Анна Бондар']],
  ['Jose Muller', ['José Müller'], ['José Müller']],
  ['Gill', ['Sam Hill'], []],
  ['Олена Петрівна Коваль', ['Олена Іванівна Коваль'], []],
])('%s among %j is %j', (typed, names, meant) => {
  expect(bestMatches(typed, names, (name) => [name], { isPerson: true })).toEqual(meant);
});

test('only a near name is offered', () => {
  expect(nearest('whoami', ['download-file', 'get-me'])).toBeUndefined();
  expect(nearest('Бондар', ['Олена Коваль'])).toBeUndefined();
  expect(nearest('liek', ['in', 'like'])).toBe('like');
});

test('a task, a page and a doc go by their whole title', async () => {
  const [id] = await tenant.insert('Tasks', { title: 'Звіт' }, { title: 'Звіт за грудень' });
  expect((await tenant.ok('get_task', { task: 'звіт' })).id).toBe(id);
  expect((await tenant.ok('delete_task', { task: 'Звіт' })).target.id).toBe(id);
  const page = await tenant.ok('create_page', {
    doc: 'Company Handbook',
    title: 'Відпустки',
    markdown: '24 дні',
  });
  expect((await tenant.row('Pages', page.id, { doc: { id: true } })).doc.id).toBe(1);
  expect(await tenant.ok('read_page', { page: 'Відпустки' })).toContain('24 дні');
});

test.each([
  [{ task: 'грудень' }, 'not_found', 'Its words are in: Звіт за грудень'],
  [{ task: 'Звіт' }, 'ambiguous', 'Звіт (id'],
  [{ task: 'Звіт за грудень', task_id: 1 }, 'invalid_argument', 'both by name and by id'],
  [{}, 'invalid_argument', 'task_id is required'],
])('the task %j is never guessed', async (args, code, words) => {
  await tenant.insert('Tasks', ...['Звіт', 'Звіт', 'Звіт за грудень'].map((title) => ({ title })));
  expect(await tenant.fails('close_task', { ...args, confirm: true })).toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
  expect(tenant.writes()).toEqual([]);
});
