import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { useTenant } from '../../support/harness.js';

const tenant = useTenant();

test('search finds a task and a comment, fetch reads them, and activity lists them', async () => {
  const { id } = await tenant.ok('create_task', { title: 'Quokka plan' });
  await tenant.ok('add_comment', { task_id: id, content: '<p>Feed the <b>quokka</b></p>' });
  const { value, notes } = await tenant.call('search', { query: 'quokka' });
  expect(notes).toBe('');
  expect(value.results.map(({ kind }) => kind).sort()).toEqual(['comment', 'task']);
  expect(value.results[0]).toMatchObject({
    id: `Tasks:${id}`,
    url: `${tenant.sandbox.url}/entity/Tasks`,
  });
  expect((await tenant.ok('fetch', { id: `T-${1000 + id}` })).text).toContain(
    'Feed the **quokka**',
  );
  const events = await tenant.ok('list_activity', { since: 'today', person: 'me' });
  expect(
    events
      .filter((one) => one.id === `Tasks:${id}`)
      .map(({ event }) => event)
      .sort(),
  ).toEqual(['commented', 'created']);
});

test('a hidden entity is not searched', async () => {
  const query = (await tenant.row('Deals', 1, { title: true })).title;
  expect((await tenant.call('search', { query })).text).toContain('Deals:1');
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Deals' });
  expect((await agent.call('search', { query })).text).not.toContain('Deals:');
});

test('a pattern in the profile makes links and reads them back', async () => {
  const folder = join(process.env.SUPPA_MCP_HOME, 'profiles');
  const file = join(folder, `${new URL(tenant.sandbox.url).host.replace(':', '_')}.json`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(file, JSON.stringify({ version: 1, links: { page: '/wiki?p={id}' } }));
  const url = `${tenant.sandbox.url}/wiki?p=1`;
  const { value } = await tenant.call('fetch', { id: url });
  rmSync(file);
  expect(value).toMatchObject({
    id: 'Pages:1',
    url,
    text: (await tenant.call('read_page', { page_id: 1 })).text,
  });
});

test.each([
  ['reassign all tasks of a person', 'update_tasks'],
  ['watchers', 'get_task'],
  ['погодження', 'get_task'],
])('find_tools leads from "%s" to %s', async (query, name) => {
  const agent = await tenant.connect({ SUPPA_TOOLSETS: 'compact' });
  expect((await agent.ok('find_tools', { query })).map((tool) => tool.name)).toContain(name);
});

test('a phrase that nothing holds whole finds what holds a part, and says so', async () => {
  const { id } = await tenant.ok('create_task', { title: 'Wombat crashes on start' });
  const { value, notes } = await tenant.call('search', { query: 'wombat zzyzx' });
  expect(value.results.map((one) => one.id)).toEqual([`Tasks:${id}`]);
  expect(notes).toContain('Nothing holds every word');
});

test("an entity that is not found is answered with the company's own", async () => {
  expect((await tenant.call('search_entities', { query: 'клієнти' })).notes).toContain('Companies');
});

test('a descending order that opens with empty values says so', async () => {
  await tenant.ok('create_record', { entity_name: 'Deals', fields_json: { title: 'No amount' } });
  const top = { entity_name: 'Deals', order_by: 'amount:desc', limit: 3 };
  expect((await tenant.call('search_records', top)).notes).toContain(
    'Rows with no amount come first',
  );
  const filters_json = [{ field: 'amount', comparator: 'is not null' }];
  expect((await tenant.call('search_records', { ...top, filters_json })).notes).not.toContain(
    'come first',
  );
});

test('a weekday in a range is named as a date, and a reversed range is refused', async () => {
  expect(
    (await tenant.call('search_tasks', { due_from: 'monday', closed_from: 'tuesday' })).notes,
  ).toMatch(/_from "\w+day" is \d{4}-\d\d-\d\d/);
  expect(
    (await tenant.fails('search_tasks', { due_from: 'tomorrow', due_to: 'today' })).message,
  ).toMatch(/due_from \(.+\) is after due_to/);
});

test.each([
  ['Ігорю', 'Ігор Мельник'],
  ['Олено', 'Олена Коваль'],
])('@%s addresses %s', async (typed, name) => {
  const { id } = await tenant.ok('add_comment', { task_id: 1, content: `@${typed}, глянь` });
  expect((await tenant.row('TasksComments', id, { content: true })).content).toContain(
    `>@${name}</a>, глянь`,
  );
});

test('the list of changes names the fields of an update', async () => {
  await tenant.ok('update_tasks', { task_ids: [1, 2], deadline: '+9d', confirm: true });
  expect((await tenant.ok('list_changes'))[0].fields).toEqual(['deadline']);
});

test('list_activity names the entities that a filter by person leaves out', async () => {
  const { notes } = await tenant.call('list_activity', { since: '-7d', person: 'me' });
  expect(notes).toMatch(/Left out.*Companies/);
});

test('a record that is called so comes first, however many newer ones mention it', async () => {
  const [oldest] = await tenant.insert('Tasks', { title: 'Quokka' });
  tenant.clock.advance(60_000);
  const mention = (_, at) => ({ title: `Chore ${at}`, plainDescription: 'Feed the quokka' });
  await tenant.insert('Tasks', ...Array.from({ length: 60 }, mention));
  expect((await tenant.ok('search', { query: 'quokka' })).results[0].id).toBe(`Tasks:${oldest}`);
});
