import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { useFaultProxy } from '../../support/fault-proxy.js';
import { refusedBy, useTenant } from '../../support/harness.js';

// What the vendor's own clients send, spelt out so that neither our client nor our sandbox is the judge.
const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const lastBody = (pattern) => tenant.requests.findLast(({ path }) => pattern.test(path)).body;

test("a comment's author is a reference", async () => {
  await tenant.ok('add_comment', { task_id: 5, content: 'Hi' });
  expect(lastBody(/insert/).fields).toEqual([
    { owner: { id: 5 }, user: { id: 1 }, content: '<p>Hi</p>' },
  ]);
});

test('a block has no colour, and a page is read in one unpaged select', async () => {
  await tenant.ok('write_page', { page_id: 3, markdown: 'Hi', confirm: true });
  expect(lastBody(/insert/).fields[0].format).toEqual({ block_color: '' });
  await tenant.ok('read_page', { page_id: 3 });
  const { limit, offset, orderBy } = lastBody(/PageBlocks\/select/);
  expect([limit, offset, orderBy]).toEqual([
    undefined,
    undefined,
    [{ field: 'page', order: 'desc', function: '#custom_order', args: [3] }],
  ]);
});

test('a list goes to search, and one record to select', async () => {
  await tenant.ok('search_tasks');
  await tenant.ok('get_task', { task_id: 5, fields_json: { title: true } });
  expect(tenant.requests.map(({ path, body }) => [path, body.includeDeletedRelations])).toEqual([
    ['/api/core/data/Tasks/search', false],
    ['/api/core/data/Tasks/select?markAsView=false', false],
  ]);
});

test('a JWT also goes in its cookie, and an integrator key does not', async () => {
  const { token, integratorKey } = tenant.sandbox;
  await tenant.ok('list_entities');
  await (await tenant.connect({ SUPPA_API_KEY: integratorKey })).ok('list_entities');
  expect(tenant.requests.map(({ headers }) => headers.cookie)).toEqual([
    `accessToken=${token}`,
    undefined,
  ]);
});

test("the builder gets the vendor's defaults", async () => {
  const fields_json = [
    { name: 'price', type: 'numeric' },
    { name: 'kind', type: 'enum', values: ['a'] },
  ];
  await tenant.ok('create_entity', { name: 'Stock', title: 'Stock', fields_json });
  const { options, fields } = lastBody(/create-entity/);
  expect(Object.values(options)).toEqual(Array(10).fill(false));
  expect(fields.find(({ name }) => name === 'price').decimalPlaces).toBe(2);
  expect(lastBody(/data-bulk/).insert[0].icon).toBe('');
});

test('form elements are tied to fields by name', async () => {
  const { id } = await tenant.ok('create_form', {
    name: 'F',
    entity_name: 'Deals',
    fields: 'isKey,owner',
  });
  const [toggle, person] = lastBody(/insert/).fields[0].data.formShema;
  expect(toggle).toMatchObject({ fieldId: 'isKey', type: 'toogle' });
  expect(person).toMatchObject({
    fieldId: 'owner',
    additionalRequestFields: expect.arrayContaining(['avatar']),
  });
  expect(person.items).not.toHaveProperty('additionalRequestFields');
  await tenant.ok('add_field', { entity_name: 'Deals', field_name: 'vip', field_type: 'boolean' });
  await tenant.ok('update_form_field', {
    form_id: id,
    field_name: 'isKey',
    props_json: { name: 'vip' },
    confirm: true,
  });
  expect(lastBody(/update/).fields.data.formShema[0].fieldId).toBe('vip');
});

test('a form in a schema file of release 2.0.0 is stored in the corrected shape, once', async () => {
  const items = { targetEntityName: 'Users', additionalRequestFields: ['avatar'] };
  const formShema = [{ id: 'a', name: 'owner', type: 'userSelect', items }];
  const forms = [{ name: 'Old', entity: 'Deals', data: { formShema } }];
  const file = { content: JSON.stringify({ version: 1, entities: [], forms }), dry_run: false };
  await tenant.ok('apply_schema', file);
  expect(lastBody(/insert/).fields[0].data.formShema).toEqual([
    {
      ...formShema[0],
      fieldId: 'owner',
      additionalRequestFields: ['avatar'],
      items: { targetEntityName: 'Users' },
    },
  ]);
  expect((await tenant.ok('apply_schema', file)).applied).toEqual([]);
});

test("submit_form looks inside a vendor's group, although that has a fieldId too", async () => {
  const schema = [{ id: 'b', fieldId: 'title', name: 'title', type: 'text' }];
  const formShema = [{ id: 'a', fieldId: 'main', name: 'main', type: 'group', schema }];
  const entity = { id: (await tenant.raw('schema/Deals')).id };
  const [form_id] = await tenant.insert('Forms', { name: 'V', entity, data: { formShema } });
  expect(await tenant.ok('submit_form', { form_id, values_json: { title: 'In' } })).toMatchObject({
    title: 'In',
  });
});

test("the loose blocks of the vendor's server are read, edited and put back", async () => {
  const table = {
    columns: [{ id: 'c' }],
    headerRow: true,
    rows: ['A', 'b'].map((id) => ({ id, cells: [{ columnId: 'c', content: `<p>${id}</p>` }] })),
  };
  const blocks = [
    ['code', { title: '<p>if (a < b) go();</p>', language: '' }],
    ['divider', {}],
    ['table', table],
    ['table', { headers: ['X'], rows: [['1 < 2']] }],
    ['code', { title: '<p>Real HTML</p>', content: [], language: 'html' }],
  ];
  await tenant.insert(
    'PageBlocks',
    ...blocks.map(([type, properties]) => ({ page: { id: 3 }, type, properties })),
  );
  const markdown = await tenant.ok('read_page', { page_id: 3 });
  expect(markdown).toMatch(
    /^```\nif \(a < b\) go\(\);\n```\n\n\*{3}\n\n\| A \|.*\| b \|.*\| X.*1 < 2.*```html\n<p>Real HTML<\/p>\n```\n$/s,
  );
  const edit = {
    page_id: 3,
    mode: 'replace',
    markdown: markdown.replace('go()', 'stop()').replace('| b |', '| c |'),
    confirm: true,
  };
  expect(await tenant.ok('write_page', edit)).toMatchObject({ added: 0, changed: 2, removed: 0 });
  expect(await tenant.ok('read_page', { page_id: 3 })).toBe(edit.markdown);
  await tenant.ok('undo', { confirm: true });
  expect(
    (await tenant.ok('get_blocks', { page_id: 3 })).map(({ type, properties }) => [
      type,
      properties,
    ]),
  ).toEqual(blocks);
});

test("a list that hides Tasks hides what the tenant's schema says are their checklists", async () => {
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Tasks' });
  for (const entity_name of ['Checklists', 'TimeTracking'])
    expect(await agent.fails('search_records', { entity_name })).toMatchObject(
      refusedBy('SUPPA_DENIED_ENTITIES'),
    );
});

test('a profile corrects a column of the field sets', async () => {
  proxy.on(/CustomFieldSets\/search/, async ({ body, forward }) => {
    if (JSON.stringify(body).includes('contextValue'))
      return { status: 400, body: { message: 'Field "contextValue" not found' } };
    const reply = await forward(
      JSON.parse(JSON.stringify(body).replace('matchValue', 'contextValue')),
    );
    return { ...reply, body: JSON.stringify(reply.body).replaceAll('contextValue', 'matchValue') };
  });
  const args = { entity_name: 'Companies' };
  const agent = await proxy.connect();
  const { code, next } = await agent.fails('resolve_custom_fields', args);
  expect([code, next]).toEqual(['unconfirmed', expect.stringContaining('columns')]);
  const path = /profile (\S+)\.$/.exec(next)[1];
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ version: 1, columns: { setContextValue: 'matchValue' } }));
  expect(await agent.ok('resolve_custom_fields', args)).toEqual(
    await tenant.ok('resolve_custom_fields', args),
  );
});
