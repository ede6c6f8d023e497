import { expect, test } from '@jest/globals';
import { FIELD_TYPES } from '../../../../src/domain/core/write/fields/field-types.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';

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

test('a title field that the schema never shows is not called set', async () => {
  proxy.on(/builder\/\w+\/update$/, answers(200, {}));
  const agent = await proxy.connect();
  expect(
    (await agent.fails('set_title_field', { entity_name: 'Deals', field_name: 'code' })).code,
  ).toBe('unconfirmed');
});

describe('on a tenant that fails to set a title field, and ignores data-bulk', () => {
  const own = useTenant({ dialects: ['title-field-fails', 'bulk-stores-nothing'] });

  test('a new entity is reported as created, with a note', async () => {
    const { value, notes } = await own.call('create_entity', { name: 'Cars', title: 'Cars' });
    expect([value.title_field, notes]).toEqual([
      null,
      expect.stringMatching(/was created, but.*500/),
    ]);
    const content =
      'version: 1\nentities: [{name: Vans, titleField: plate, fields: [{name: plate, type: text}]}]';
    expect((await own.call('apply_schema', { content, dry_run: false })).notes).toContain(
      'Vans was created, but',
    );
  });

  test('enum values are stored all the same', async () => {
    await own.ok('add_enum_values', {
      entity_name: 'Deals',
      field_name: 'channels',
      values: 'fax',
    });
    expect(
      await own.rows('Enums', { name: true }, [{ field: 'value', comparator: '=', value: 'fax' }]),
    ).toMatchObject([{ name: 'salesChannel' }]);
  });
});

describe('on a tenant whose schema shows a title field late', () => {
  const own = useTenant({ dialects: ['title-field-late'] });

  test('set_title_field adds a missing field, and waits until it shows', async () => {
    expect(
      await own.ok('set_title_field', { entity_name: 'Deals', field_name: 'label' }),
    ).toMatchObject({ titleField: 'label' });
    expect((await own.raw('schema/Deals')).fields.at(-1)).toMatchObject({
      name: 'label',
      type: 'multi-language',
    });
    expect(
      (await own.fails('set_title_field', { entity_name: 'Deals', field_name: 'Code' })).message,
    ).toContain('"code"');
  });
});

test('enum values that no route stores are not called added', async () => {
  proxy.on(/data-bulk/, answers(201, {}));
  proxy.on(/Enums\/insert/, answers(201, [{ id: 1 }]));
  const args = { entity_name: 'Deals', field_name: 'channels', values: 'fax' };
  expect((await (await proxy.connect()).fails('add_enum_values', args)).message).toContain(
    'salesChannel lacks fax',
  );
});

test("the vendor's arguments set a field's limits", async () => {
  await tenant.ok('add_field', { ...NEW_FIELD, sub_type: 'email', max_length: 50, min_length: 0 });
  expect(await fieldOf('Deals', 'extra')).toMatchObject({
    subType: 'email',
    maxLength: 50,
    minLength: null,
  });
  const limits = { decimal_places: 3, min_value: 0, max_value: 9.5, only_positive: true };
  await tenant.ok('add_field', {
    ...NEW_FIELD,
    field_name: 'rate',
    field_type: 'numeric',
    ...limits,
  });
  expect(await fieldOf('Deals', 'rate')).toMatchObject({
    decimalPlaces: 3,
    minValue: 0,
    maxValue: 9.5,
    isOnlyPositive: true,
  });
});

test.each([
  ['create_entity', { name: 'Cars', auto_title_field: false }, 'Cars', undefined],
  ['create_entity', { name: 'Cars', title_field_type: 'multi-language' }, 'Cars', 'multi-language'],
  ['create_tabular_part', { parent_entity: 'Deals', name: 'Notes' }, 'DealsNotes', undefined],
  [
    'create_tabular_part',
    { parent_entity: 'Deals', name: 'DealsNotes', auto_title_field: true },
    'DealsNotes',
    'text',
  ],
  [
    'create_tabular_part',
    { parent_entity: 'Deals', name: 'x', full_name: 'Memos', title_field_type: 'multi-language' },
    'Memos',
    'multi-language',
  ],
])('%s with %j makes %s, whose title is %s', async (operation, args, name, type) => {
  expect((await tenant.ok(operation, { ...args, title: 'x' })).name).toBe(name);
  expect((await fieldOf(name, 'title'))?.type).toBe(type);
});

test('a serial counts up, and the far side of a many-to-many reads like any list', async () => {
  await tenant.ok('add_field', { entity_name: 'Tags', field_name: 'number', field_type: 'serial' });
  await tenant.ok('add_field', {
    entity_name: 'Tags',
    field_name: 'deals',
    field_type: 'many-to-many-backref',
    relation_entity: 'Deals',
  });
  const { id } = await tenant.ok('create_record', {
    entity_name: 'Tags',
    fields_json: { name: 'New', deals: [1] },
  });
  expect((await tenant.row('Deals', 1, { tags: { id: true } })).tags).toContainEqual(
    expect.objectContaining({ id }),
  );
  expect(
    await tenant.ok('search_records', {
      entity_name: 'Tags',
      filters_json: { field: 'number', value: id },
      fields_json: ['deals.id'],
    }),
  ).toMatchObject([{ id, deals: [{ id: 1 }] }]);
});

test('an abstract entity fails no listing, search or export', async () => {
  expect((await tenant.ok('list_entities')).map(({ name }) => name)).toContain('BaseEntity');
  expect((await tenant.ok('search_entities', { query: 'BaseEntity' }))[0]).toMatchObject({
    name: 'BaseEntity',
    count: 0,
  });
  expect(await tenant.call('search_records', { entity_name: 'BaseEntity' })).toMatchObject({
    value: [],
    notes: expect.stringContaining('abstract'),
  });
  expect((await tenant.call('export_schema', { format: 'yaml' })).text).toContain('Deals');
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
