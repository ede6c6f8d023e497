import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { judgeLayout } from '../../../../src/domain/operations/forms/layout-checks.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { holds } from '../../../support/seeded.js';

const [tenant, other] = [useTenant({ rows: 3 }), useTenant({ rows: 3 })];
const newFolder = useFolders();
const dataOf = async (id) => (await tenant.row('Forms', id, { data: true })).data;
const store = (id, fields) => tenant.raw(`data/Forms/update/${id}`, { fields });
const fromTemplate = async (template, more = {}) =>
  (
    await tenant.ok('create_form', {
      name: template,
      schema_json: (await tenant.ok('form_kb', { template })).template,
      ...more,
    })
  ).id;

test('generation takes rules and enum groups from the fields, and gives rich text a whole row', async () => {
  const layout = await tenant.ok('generate_form_schema', {
    entity_name: 'Deals',
    fields: 'probability,channels,notes,owner',
  });
  expect(layout).toMatchObject([
    { rules: ['numeric', 'min:0', 'max:100', 'decimalPlaces:0'], position: { lg: { x: 1, y: 1 } } },
    {
      items: { enum_id: 'salesChannel' },
      options: { multiple: true },
      position: { lg: { x: 2, y: 1 }, sm: { x: 1, y: 2 } },
    },
    { type: 'richtext', columns: { lg: { container: 2 } }, position: { lg: { x: 1, y: 2 } } },
    { type: 'userSelect', position: { lg: { x: 1, y: 3 } } },
  ]);
});

test('adding a field moves nothing else, and updates keep unknown keys', async () => {
  const seeded = await dataOf(1);
  seeded.formShema[0].mask = '##';
  await store(1, { data: { ...seeded, theme: 'dark' } });
  await tenant.ok('add_field_to_form', {
    form_id: 1,
    field_name: 'owner',
    required: true,
    confirm: true,
  });
  expect(await dataOf(1)).toEqual({
    ...seeded,
    theme: 'dark',
    formShema: [
      ...seeded.formShema,
      expect.objectContaining({ rules: ['required'], type: 'userSelect' }),
    ],
  });
  const schema_json = [{ name: 'title', type: 'text', label: 'Назва' }];
  await tenant.ok('update_form', {
    form_id: 1,
    schema_json,
    settings_json: { size: 'lg' },
    confirm: true,
  });
  expect(await dataOf(1)).toMatchObject({
    theme: 'dark',
    formSettings: { size: 'lg', entityId: 'Deals' },
    formShema: [{ id: seeded.formShema[0].id, mask: '##' }],
  });
});

test.each([
  ['update_form', { form_id: 2, name: 'x', confirm: true }, /edited by Taras Shevchuk/],
  ['write_form_draft', { form_id: 2, schema_json: [] }, /edited by Taras Shevchuk/],
  ['add_field_to_form', { form_id: 1, field_name: 'title', confirm: true }, /repeated-name/],
  ['add_field_to_form', { form_id: 1, field_name: 'ownr', confirm: true }, /"owner"/],
  ['update_form', { form_id: 3, schema_json: [], confirm: true }, /data column/],
  [
    'update_form_field',
    { form_id: 1, field_name: 'title', container: 'amount', confirm: true },
    /holds no elements/,
  ],
  [
    'write_form_draft',
    { form_id: 3, schema_json: [{ name: 'a', type: 'text' }] },
    /missing-id at \$\[0\]\.id/,
  ],
  [
    'submit_form',
    { form_id: 1, values_json: { amount: '1.234', code: 'x' } },
    /code is not on the form.*title is required.*decimalPlaces:2/,
  ],
])('%s refuses %j', async (name, args, message) => {
  expect((await tenant.fails(name, args)).message).toMatch(message);
  expect(tenant.writes()).toEqual([]);
});

test('an element inside tabs is changed, moved and removed', async () => {
  const form_id = await fromTemplate('tabs', { form_type: 'DASHBOARD' });
  const change = (args) => tenant.ok('update_form_field', { form_id, confirm: true, ...args });
  const tabs = async () =>
    (await dataOf(form_id)).formShema[0].schema.map(({ schema }) =>
      schema.map(({ name, position }) => `${name}@${position.lg.y}`),
    );
  await change({ field_name: 'notes', container: 'main', props_json: { hidden: true } });
  expect(await tabs()).toEqual([['title@1', 'notes@2'], []]);
  await change({ field_name: 'title', after: 'notes' });
  expect(await tabs()).toEqual([['notes@2', 'title@3'], []]);
  expect(await change({ field_name: 'main', remove: true })).toMatchObject({
    removed: ['main', 'notes', 'title'],
  });
  expect(await tenant.ok('list_forms', { form_type: 'dashboard' })).toMatchObject([
    { id: form_id },
  ]);
});

test('any moves leave a layout that passes the gate', async () => {
  const { id: form_id, elements } = await tenant.ok('create_form', {
    name: 'x',
    entity_name: 'Deals',
    fields: 'title,code,notes,amount,stage',
    columns: 3,
  });
  await holds(
    fc.asyncProperty(
      fc.shuffledSubarray(elements, { minLength: 2, maxLength: 2 }),
      async ([field_name, after]) => {
        await tenant.ok('update_form_field', { form_id, field_name, after, confirm: true });
        const data = await dataOf(form_id);
        const order = data.formShema
          .toSorted((a, b) => a.position.sm.y - b.position.sm.y)
          .map(({ name }) => name);
        expect([judgeLayout(data).errors, order[order.indexOf(after) + 1]]).toEqual([
          [],
          field_name,
        ]);
      },
    ),
    25,
  );
});

test('submit_form lists what to fill, obeys conditions and patterns, and creates the record', async () => {
  const conditions = [{ field: 'stage', comparator: '=', value: 'won', action: 'show' }];
  await tenant.ok('add_field_to_form', {
    form_id: 1,
    field_name: 'code',
    extra_json: { conditions, rules: ['required', 'regex:/^(a+)+$/'] },
    confirm: true,
  });
  const submit = (values_json) => tenant.call('submit_form', { form_id: 1, values_json });
  expect((await submit()).value.filter(({ required }) => required).map(({ name }) => name)).toEqual(
    ['title', 'code'],
  );
  expect((await submit({ title: 'x', stage: 'Won' })).text).toContain('code is required');
  expect((await submit({ title: 'x', stage: 'Won', code: `${'a'.repeat(60)}!` })).text).toContain(
    'breaks the rule regex',
  );
  expect(
    (await tenant.fails('update_form_field', { form_id: 1, field_name: 'stage', remove: true }))
      .message,
  ).toContain('lost-condition');
  expect((await submit({ title: 'Нова', amount: '12.5' })).value).toEqual({
    id: 4,
    title: 'Нова',
    amount: 12.5,
  });
});

test('a draft keeps what wraps it, touches no other column, and is learnt from', async () => {
  const [name] = (await tenant.row('Forms', 3, { schema: true })).schema;
  await store(3, { schema: { revision: 4, components: [{ ...name, mask: '##' }] } });
  const rating = {
    ...name,
    id: 'r',
    name: 'rating',
    type: 'stars',
    max: 5,
    position: { lg: { x: 1, y: 2 } },
  };
  expect(
    (await tenant.call('write_form_draft', { form_id: 3, schema_json: [name, rating] })).notes,
  ).toContain('unknown-type');
  expect(tenant.writes().map(({ body }) => body.fields)).toEqual([
    { schema: { revision: 4, components: [{ ...name, mask: '##' }, rating] } },
  ]);
  expect((await tenant.ok('form_kb', { learn: true })).learned).toMatchObject([
    { type: 'text', source: 'documented', learned_props: { mask: 'Seen as "##"' } },
    { type: 'stars', source: 'tenant', seen_in_forms: [3] },
  ]);
});

test("forms travel with a schema, tied to the other tenant's fields, and lose no element", async () => {
  await other.ok('add_field', { entity_name: 'Tags', field_name: 'shift', field_type: 'text' });
  await tenant.ok('create_entity', { name: 'Cars', title: 'Cars' });
  await tenant.ok('create_form', { name: 'Car', entity_name: 'Cars', generate_from_entity: true });
  await tenant.ok('add_field_to_form', { form_id: 1, field_name: 'owner', confirm: true });
  const { path: source } = await tenant.ok('export_schema', {
    output_path: join(newFolder(), 'schema.yaml'),
  });
  const apply = (more = {}) => other.applied('apply_schema', { source, dry_run: false, ...more });
  expect((await apply()).applied).toEqual(
    expect.arrayContaining(['add form Cars Cars/Car', 'change form Deals deal-card (data)']),
  );
  expect((await other.ok('diff_schemas', { source, entity_names: 'Cars,Deals' })).changes).toEqual(
    [],
  );
  expect((await other.row('Forms', 4, { data: true })).data.formShema[0].fieldId).toBe(
    (await other.raw('schema/Cars')).fields.at(-1).name,
  );
  await other.ok('add_field_to_form', { form_id: 1, field_name: 'code', confirm: true });
  expect(await apply({ entity_names: 'Deals' })).toEqual({
    applied: [],
    left_alone: [expect.stringContaining('would lose code')],
  });
});

test('an edit keeps the entries of a nested list that are no elements', async () => {
  const data = await dataOf(1);
  const grid = { id: 'g', name: 'grid', type: 'dataGrid', schema: ['title', null, 'amount'] };
  const group = { id: 'm', name: 'main', type: 'group', schema: data.formShema };
  await store(1, { data: { ...data, formShema: [group, grid] } });
  await tenant.ok('update_form_field', {
    form_id: 1,
    field_name: 'title',
    props_json: { hidden: true },
    confirm: true,
  });
  expect((await dataOf(1)).formShema.at(-1)).toEqual(grid);
});

test('an element that comes back under a new id keeps its unknown props', async () => {
  const [name] = (await tenant.row('Forms', 3, { schema: true })).schema;
  await store(3, { schema: [{ ...name, mask: '##' }] });
  await tenant.ok('write_form_draft', { form_id: 3, schema_json: [{ ...name, id: 'new' }] });
  expect((await tenant.row('Forms', 3, { schema: true })).schema).toEqual([
    { ...name, id: 'new', mask: '##' },
  ]);
});

const cell = (name, x, y, more = {}) => ({
  id: name,
  name,
  type: 'text',
  label: name,
  position: { lg: { x, y } },
  ...more,
});

test('an element moves under one that stands beside a tall one', async () => {
  const tall = cell('tall', 1, 1, { rows: { lg: { container: 2 } } });
  const wide = { columns: { lg: { container: 2 } } };
  const { id: form_id } = await tenant.ok('create_form', {
    name: 'x',
    schema_json: [tall, cell('a', 2, 1), cell('b', 2, 2), cell('c', 1, 3, wide)],
  });
  await tenant.ok('update_form_field', { form_id, field_name: 'c', after: 'a', confirm: true });
  expect(
    (await dataOf(form_id)).formShema.map(({ name, position }) => `${name}@${position.lg.y}`),
  ).toEqual(['tall@1', 'a@1', 'c@3', 'b@4']);
});

test('a write fits the grid and the column that the form has', async () => {
  await store(3, {
    data: { formShema: [] },
    schema: { columnsNumber: 2, schema: [cell('a', 1, 1)] },
  });
  const refusal = async (name, args) => (await tenant.fails(name, args)).message;
  expect(
    await refusal('write_form_draft', { form_id: 3, schema_json: [cell('a', 3, 1)] }),
  ).toContain('out-of-grid');
  expect(await refusal('update_form', { form_id: 3, schema_json: [], confirm: true })).toContain(
    'data column',
  );
  expect(
    await refusal('create_form', { name: 'x', settings_json: { columnsNumber: 0 } }),
  ).toContain('from 1 to 12');
  expect(
    await refusal('update_form', {
      form_id: 1,
      settings_json: { columnsNumber: 99 },
      confirm: true,
    }),
  ).toContain('from 1 to 12');
});

test('submit_form orders dates in a condition, and reads the rules after a pattern', async () => {
  const conditions = [{ field: 'title', comparator: '>', value: '2026-01-01', action: 'show' }];
  const { id: form_id } = await tenant.ok('create_form', {
    name: 'x',
    entity_name: 'Deals',
    schema_json: [
      cell('title', 1, 1),
      cell('code', 1, 2, { conditions, rules: 'regex:/^(a|b)$/|required' }),
    ],
  });
  const submit = (title) => tenant.call('submit_form', { form_id, values_json: { title } });
  expect((await submit('2026-02-01')).text).toContain('code is required');
  expect((await submit('2025-02-01')).value).toEqual({ id: 4, title: '2025-02-01' });
});

test('a label in one language keeps the other, and a position for a new element is refused', async () => {
  await tenant.ok('update_form_field', {
    form_id: 1,
    field_name: 'title',
    props_json: { label: { en: 'Name' } },
    confirm: true,
  });
  expect((await dataOf(1)).formShema[0].label).toEqual({ en: 'Name', uk: 'Назва' });
  const extra_json = { position: { lg: { x: 1, y: 40 } } };
  expect(
    (await tenant.fails('add_field_to_form', { form_id: 1, field_name: 'code', extra_json })).next,
  ).toContain('update_form_field');
});
