import { expect, test } from '@jest/globals';
import { ids, titles, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const names = (entities) => entities.map((entity) => entity.name);

test('with no projection a row has its title and useful fields, but no long ones', async () => {
  const [task] = await tenant.ok('search_records', { entity_name: 'Tasks', record_ids: [1] });
  expect(task).toMatchObject({
    title: 'Launch the new home page',
    deadline: expect.any(String),
    stage: { name: 'In Progress' },
    assignedTo: { fullName: 'Олена Коваль' },
    priority: { value: 'high' },
  });
  expect(task).not.toHaveProperty('htmlDescription');
});

test('every entity can be listed and read with no projection', async () => {
  for (const entity_name of names(await tenant.ok('list_entities'))) {
    for (const { id } of await tenant.ok('search_records', { entity_name, limit: 1 })) {
      expect(
        Object.keys(await tenant.ok('get_record', { entity_name, record_id: id })).length,
      ).toBeGreaterThan(2);
    }
  }
});

test('reads stay out of the viewing history, ask for no access keys, and carry the headers', async () => {
  const agent = await tenant.connect({ SUPPA_LANG: 'uk' });
  const deal = await agent.ok('get_record', {
    entity_name: 'Deals',
    record_id: 1,
    with_labels: true,
  });
  expect(deal._labels).toMatchObject({ amount: 'Сума' });
  expect(tenant.requests.at(-1)).toMatchObject({
    path: '/api/core/data/Deals/select?markAsView=false',
    body: { getAccessByFields: false },
    headers: {
      accept: 'application/json, text/plain, */*',
      'content-type': 'application/json; charset=UTF-8',
      'x-current-language': 'uk',
      'x-timezone': 'Europe/Kyiv',
      'x-view-mode': 'view',
    },
  });
});

test('deleted_scope finds soft-deleted rows', async () => {
  const scope = { entity_name: 'Tasks', deleted_scope: 'deleted' };
  expect(titles(await tenant.ok('search_records', scope))).toEqual(['Old sitemap draft']);
  expect((await tenant.ok('get_record', { ...scope, record_id: 15 })).deletedAt).toEqual(
    expect.any(String),
  );
});

test('a deleted relation is shown on request, with its deletedAt', async () => {
  await tenant.ok('delete_record', { entity_name: 'Projects', record_id: 1, confirm: true });
  const task = { entity_name: 'Tasks', record_id: 1 };
  expect((await tenant.ok('get_record', task)).project).toBeNull();
  expect(
    (await tenant.ok('get_record', { ...task, include_deleted_relations: true })).project.deletedAt,
  ).toEqual(expect.any(String));
});

test.each([
  ['deal', 'Deals'],
  ['угода', 'Deals'],
  ['Compnies', 'Companies'],
  ['delete requests', 'DeleteRequests'],
])('search_entities %j puts %s first', async (query, name) => {
  const [first] = await tenant.ok('search_entities', { query });
  expect(first).toMatchObject({ name, count: (await tenant.rows(name)).length });
});

test('entities are listed with titles by language alone, and parts by their parent', async () => {
  expect((await tenant.ok('list_entities', { search: 'УГОДИ' }))[0].title).toEqual({
    en: 'Deals',
    uk: 'Угоди',
  });
  expect(names(await tenant.ok('list_tabular_parts', { entity_name: 'Deals' }))).toContain(
    'DealsItems',
  );
});

test('describe_entity narrows to the named fields, and tells enum values', async () => {
  const { value, notes } = await tenant.call('describe_entity', {
    entity_name: 'Deals',
    fields: 'stage,amount',
  });
  expect(names(value.fields)).toEqual(['stage', 'amount']);
  expect(notes).toBe('Values of stage: lead, proposal, negotiation, won, lost.');
  expect(
    (await tenant.fails('describe_entity', { entity_name: 'Deals', fields: 'amout' })).message,
  ).toContain('"amount"');
});

test('describe_entity names a related field by its path', async () => {
  const args = { entity_name: 'Deals', fields: 'title,owner.fullName,meta.source' };
  const { fields } = await tenant.ok('describe_entity', args);
  expect(fields.map(({ name }) => name)).toEqual(['title', 'owner.fullName', 'meta']);
});

test('validate_select does not pass an entity that does not exist', async () => {
  const error = await tenant.fails('validate_select', { entity_name: 'Nope', order_by: ',' });
  expect(error.code).toBe('unknown_entity');
});

test('match_any joins the top filters with "or", and leaves a group within them whole', async () => {
  const is = (value) => ({ field: 'id', value });
  const filters_json = [is(1), { operator: 'and', filters: [is(2), is(3)] }, is(4)];
  const args = { entity_name: 'Deals', filters_json, match_any: true, order_by: 'id' };
  expect(ids(await tenant.ok('search_records', args))).toEqual([1, 4]);
});
