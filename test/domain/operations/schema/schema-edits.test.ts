import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 3 });
const describe = (entity_name) => tenant.ok('describe_entity', { entity_name, refresh: true });
const fieldOf = async (entity, name) =>
  (await describe(entity)).fields.find((field) => field.name === name);
const BOTH = { en: 'Cars', uk: 'Авто' };

/** What a record that names no such field gets. */
async function defaultOf(entity, field, shown = 'value') {
  const [id] = await tenant.insert(entity, { title: 'x' });
  return (await tenant.row(entity, id, { [field]: { [shown]: true } }))[field];
}

test.each([
  ['create_workspace', { name: 'Оренда' }, { name: 'оренда ' }],
  ['add_menu_item', { title: BOTH }, { title: 'Авто' }],
  [
    'create_automation',
    { name: 'Nightly', nodes_json: [{ id: 'a', type: 'triggerSchedule' }] },
    {},
  ],
])('%s says that the name exists', async (name, args, again) => {
  const first = await tenant.call(name, args);
  expect(first.notes).not.toContain('exists already');
  expect((await tenant.call(name, { ...args, ...again })).notes).toContain(
    `exists already (id ${first.value.id})`,
  );
});

test('a menu item may share its name with one under another parent', async () => {
  const { id } = await tenant.ok('add_menu_item', { title: 'Cars' });
  expect(
    (await tenant.call('add_menu_item', { title: 'Cars', parent_id: id })).notes,
  ).not.toContain('exists');
});

test('a title is text by language, as an object or as JSON', async () => {
  await tenant.ok('create_entity', { name: 'Cars', title: BOTH });
  await tenant.ok('create_tabular_part', {
    entity_name: 'Cars',
    name: 'CarsTrips',
    title: JSON.stringify(BOTH),
  });
  await tenant.ok('add_field', {
    entity_name: 'Cars',
    field_name: 'a',
    field_type: 'text',
    title: BOTH,
  });
  const made = [
    await describe('Cars'),
    await describe('CarsTrips'),
    await fieldOf('Cars', 'a'),
    await tenant.ok('add_menu_item', { title: BOTH }),
  ];
  expect(made.map(({ title }) => title)).toEqual([BOTH, BOTH, BOTH, BOTH]);
});

test.each(['[1]', '{draft}', '2027', '"a"'])('the title %s stays as typed', async (title) => {
  await tenant.ok('create_entity', { name: 'Cars', title });
  expect((await describe('Cars')).title).toEqual({ en: title, uk: title });
});

test.each([
  '{"en":"a"',
  '{en: Cars}',
  {},
  { english: 'a' },
  { en: ' ' },
  { en: 1 },
  { id: 'a' },
  ' ',
])('the title %j is refused', async (title) => {
  expect((await tenant.fails('create_entity', { name: 'Cars', title })).message).toMatch(
    /^title: /,
  );
});

test.each([
  [BOTH, 'Машини', {}, { en: 'Cars', uk: 'Машини' }],
  [BOTH, 'Vans', {}, { en: 'Vans', uk: 'Авто' }],
  [BOTH, { uk: 'Vans' }, {}, { en: 'Cars', uk: 'Vans' }],
  [BOTH, 'Машини', { SUPPA_LANGS: 'uk' }, { en: 'Cars', uk: 'Машини' }],
  ['Cars', 'Vans', {}, { en: 'Vans', uk: 'Vans' }],
])('%j retitled %j under %j is %j', async (old, title, variables, expected) => {
  await tenant.ok('create_entity', {
    name: 'Cars',
    title: old,
    fields_json: { name: 'a', type: 'text', title: old },
  });
  const agent = await tenant.connect(variables);
  await agent.ok('update_entity_options', { entity_name: 'Cars', title, confirm: true });
  await agent.ok('update_field', { entity_name: 'Cars', field_name: 'a', title, confirm: true });
  expect([(await describe('Cars')).title, (await fieldOf('Cars', 'a')).title]).toEqual([
    expected,
    expected,
  ]);
});

const FUEL = { field_name: 'fuel', field_type: 'enum', values: 'petrol,diesel:Дизель' };
const withDefault = (defaultValue) => ({ entity_name: 'Deals', options_json: { defaultValue } });

test.each([
  ['update_field', { ...withDefault('nonsense'), field_name: 'stage', confirm: true }],
  ['update_field', { ...withDefault('nonsense'), field_name: 'amount', confirm: true }],
  ['update_field', { ...withDefault('nonsense'), field_name: 'company', confirm: true }],
  ['add_field', { ...withDefault('nonsense'), ...FUEL }],
  ['create_entity', { name: 'Cars', title: 'x', fields_json: { ...FUEL, default: 'nonsense' } }],
])('%s refuses %j', async (name, args) => {
  expect((await tenant.fails(name, args)).message).toContain('nonsense');
  expect(tenant.writes()).toEqual([]);
});

test('a new record gets the default that add_field and update_field were given by name', async () => {
  await tenant.ok('add_field', { ...withDefault('Дизель'), ...FUEL, required: true });
  expect(await defaultOf('Deals', 'fuel')).toMatchObject({ value: 'diesel' });
  await tenant.ok('update_field', { ...withDefault('petrol'), field_name: 'fuel', confirm: true });
  expect(await defaultOf('Deals', 'fuel')).toMatchObject({ value: 'petrol' });
  const { name } = await tenant.row('Companies', 1, { name: true });
  await tenant.ok('add_field', {
    ...withDefault(name),
    field_name: 'payer',
    field_type: 'relation',
    relation_entity: 'Companies',
  });
  expect(await defaultOf('Deals', 'payer', 'name')).toMatchObject({ name });
});

test("create_entity sets defaults among its own values, and among a shared group's", async () => {
  const [{ value }] = await tenant.rows('Enums', { value: true }, [
    { field: 'name', comparator: '=', value: 'Deals.stage' },
  ]);
  await tenant.ok('create_entity', {
    name: 'Cars',
    title: 'x',
    fields_json: [
      { ...FUEL, field_type: 'multi-enum', default: ['diesel', 'petrol'] },
      { name: 'stage', type: 'enum', subType: 'Deals.stage', default: value },
    ],
  });
  expect((await defaultOf('Cars', 'fuel')).map((one) => one.value).sort()).toEqual([
    'diesel',
    'petrol',
  ]);
  expect(await defaultOf('Cars', 'stage')).toMatchObject({ value });
});

test.each([
  ['a group with an owner', 'salesChannel', 'salesChannel'],
  ['the field that uses it', 'Deals.channels', 'salesChannel'],
  ['a group with no owner', 'Salutation', 'Salutation'],
  ['an empty group that a field uses', 'Colours', 'Colours'],
  ["a custom field's group", 'Floors', 'Floors'],
])('enum_name alone names %s', async (_what, enum_name, group) => {
  await tenant.insert('Enums', { name: 'Salutation', value: 'mr' });
  await tenant.ok('add_field', {
    entity_name: 'Deals',
    field_name: 'colour',
    field_type: 'enum',
    enum_name: 'Colours',
  });
  await tenant.ok('add_custom_field', {
    entity_name: 'Companies',
    context_field: 'city',
    context_value: 'Київ',
    field_name: 'floor',
    field_type: 'enum',
    enum_name: 'Floors',
    values: 'a',
  });
  expect(await tenant.ok('add_enum_values', { enum_name, values: 'extra' })).toEqual({
    enum_name: group,
    added: ['extra'],
    already_there: [],
  });
  expect((await tenant.ok('add_enum_values', { enum_name, values: 'extra' })).added).toEqual([]);
  expect(
    await tenant.rows('Enums', { name: true }, [
      { field: 'value', comparator: '=', value: 'extra' },
    ]),
  ).toMatchObject([{ name: group }]);
});
