import { expect, test } from '@jest/globals';
import { FIELD_TYPES } from '../../../src/domain/builder/field-types.js';
import { answers, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const fieldOf = async (entity, name) =>
  (await tenant.raw(`schema/${entity}`)).fields.find((field) => field.name === name);
const NEW_FIELD = { entity_name: 'Deals', field_name: 'extra', field_type: 'text' };

test('one call makes an entity with every type of field, and a record can be written at once', async () => {
  const fields_json = FIELD_TYPES.map(({ name, type }) => ({
    name: name.replaceAll('-', '_'),
    type: name.toUpperCase(),
    ...(/many/.test(type) && { relation_entity: name === 'relation' ? 'Cars' : 'Users' }),
    ...(/enum/.test(type) && { values: 'a:Перший,b' }),
  }));
  await tenant.ok('list_entities');
  const created = await tenant.ok('create_entity', {
    name: 'Cars',
    title: 'Авто',
    title_field_name: 'plate',
    fields_json,
    options_json: { comments: true },
  });
  expect(created).toMatchObject({ name: 'Cars', title_field: 'plate' });
  expect(await tenant.raw('schema/Cars')).toMatchObject({
    title: { en: 'Авто', uk: 'Авто' },
    options: { comments: true },
  });
  expect(await fieldOf('Cars', 'date')).toMatchObject({ type: 'timestamp', subType: 'date' });
  const values = {
    plate: 'AA 1',
    enum: 'перший',
    multi_enum: ['b'],
    many_to_one: 'me',
    date: '25.01.2027',
  };
  expect(
    await tenant.ok('create_record', { entity_name: 'Cars', fields_json: values }),
  ).toMatchObject({ enum: { value: 'a' }, many_to_one: { id: 1 } });
  expect((await tenant.ok('list_entities')).map(({ name }) => name)).toContain('Cars');
});

test('SUPPA_LANGS chooses the languages of a title', async () => {
  await (
    await tenant.connect({ SUPPA_LANGS: 'UK, pl' })
  ).ok('add_field', { ...NEW_FIELD, title: 'Ще' });
  expect(Object.keys((await fieldOf('Deals', 'extra')).title)).toEqual(['id', 'key', 'pl', 'uk']);
});

test.each([
  ['create_entity', { name: 'A'.repeat(31), title: 'x' }, /30/],
  ['create_entity', { name: 'Авто', title: 'x' }, /Latin/],
  ['create_entity', { name: 'deals', title: 'x' }, /Deals exists/],
  [
    'create_entity',
    { name: 'Cars', title: 'x', options_json: { coments: true } },
    /nearest is "comments"/,
  ],
  [
    'create_entity',
    { name: 'Cars', title: 'x', fields_json: [{ name: 'id', type: 'text' }] },
    /name id/,
  ],
  [
    'create_entity',
    { name: 'Cars', title: 'x', fields_json: [{ name: 'a', type: 'txt' }] },
    /\[0\]\.type.*"text"/,
  ],
  ['add_field', { ...NEW_FIELD, field_type: 'relation' }, /relation_entity/],
  [
    'add_field',
    { ...NEW_FIELD, field_type: 'relation', relation_entity: 'User' },
    /nearest is "Users"/,
  ],
  ['add_field', { ...NEW_FIELD, options_json: { serchable: true } }, /"searchable"/],
  ['add_field', { ...NEW_FIELD, required: true }, /has records/],
  [
    'add_enum_values',
    { entity_name: 'Deals', field_name: 'channels', enum_name: 'Deals.channels', values: 'x' },
    /"salesChannel"/,
  ],
  ['add_enum_values', { enum_name: 'Salutation', values: 'x' }, /needs an entity/],
])('%s refuses %j, and writes nothing', async (name, args, message) => {
  expect((await tenant.fails(name, args)).message).toMatch(message);
  expect(tenant.writes()).toEqual([]);
});

test("values go to the group in the field's subType, and a repeat is reported, even a deleted one", async () => {
  const args = { entity_name: 'Deals', field_name: 'channels' };
  await tenant.ok('add_enum_values', { ...args, values: 'fax,telex' });
  await tenant.ok('delete_record', {
    entity_name: 'Enums',
    record_id: await tenant.idOf('Enums', 'value', 'telex'),
    confirm: true,
  });
  expect(
    await tenant.ok('add_enum_values', { ...args, values: 'fax,telex,expo:Виставка: Київ' }),
  ).toEqual({
    enum_name: 'salesChannel',
    added: ['expo'],
    already_there: ['fax', 'telex'],
  });
});

test('a 500 from add-fields is followed by a read, and never by a second write', async () => {
  const agent = await proxy.connect();
  proxy.on(/add-fields/, answers(500), 1);
  expect((await agent.fails('add_field', NEW_FIELD)).message).toContain('It lacks: extra');
  proxy.on(/add-fields/, async ({ forward }) => (await forward(), { status: 500 }), 1);
  const { value, notes } = await agent.call('add_field', NEW_FIELD);
  expect([value.name, notes, proxy.count(/add-fields/)]).toEqual([
    'extra',
    expect.stringContaining('shows every field'),
    2,
  ]);
});

test('update_field changes only what it is given, and names what is risky', async () => {
  const args = {
    entity_name: 'Companies',
    field_name: 'taxId',
    new_name: 'code',
    unique: false,
    options_json: { searchable: true, minLength: null },
  };
  expect((await tenant.ok('update_field', args)).warnings).toEqual([
    expect.stringContaining('old name'),
  ]);
  await tenant.ok('update_field', { ...args, confirm: true });
  expect(await fieldOf('Companies', 'code')).toMatchObject({
    unique: false,
    minLength: null,
    maxLength: 10,
    options: { searchable: true, canSort: true },
    title: { uk: 'ЄДРПОУ' },
  });
});

test('an assumed write that has no effect is not called done', async () => {
  proxy.on(/update-entity/, answers(200, {}));
  const agent = await proxy.connect();
  expect(
    (await agent.fails('set_title_field', { entity_name: 'Deals', field_name: 'code' })).next,
  ).toContain('routes.updateEntity');
  const { value, notes } = await agent.call('create_entity', { name: 'Cars', title: 'Cars' });
  expect([value.title_field, notes]).toEqual([null, expect.stringContaining('was created, but')]);
});

test('a tabular part takes rows of its owner', async () => {
  await tenant.ok('create_tabular_part', {
    entity_name: 'Companies',
    name: 'Phones',
    title: 'Phones',
    fields_json: { name: 'number', type: 'phone' },
  });
  expect(await tenant.ok('list_tabular_parts', { entity_name: 'Companies' })).toMatchObject([
    { name: 'Phones' },
  ]);
  expect(
    (
      await tenant.ok('create_record', {
        entity_name: 'Phones',
        fields_json: { owner: 1, number: '007' },
      })
    ).number,
  ).toBe('007');
});

test('a workspace takes menu items, and a tenant without such entities says how to name them', async () => {
  const { id, menu_item_id } = await tenant.ok('create_workspace', { name: 'Склад' });
  const item = { title: 'Угоди', entity_name: 'Deals', parent_id: menu_item_id };
  expect(await tenant.ok('add_menu_item', { ...item, workspace_id: id })).toMatchObject({
    entity: { name: 'Deals' },
    title: { en: 'Угоди', uk: 'Угоди' },
  });
  expect((await tenant.fails('add_menu_item', { ...item, workspace_id: 1 })).code).toBe('conflict');
  proxy.on(/schema\/Workspaces/, answers(404));
  expect((await (await proxy.connect()).fails('create_workspace', { name: 'x' })).next).toContain(
    'entities.workspaces',
  );
});
