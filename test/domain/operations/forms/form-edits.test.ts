import { expect, test } from '@jest/globals';
import { changeIdIn, useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 3 });
const store = (id, fields) => tenant.raw(`data/Forms/update/${id}`, { fields });
const text = (name) => ({ name, type: 'text', label: name });

test.each([
  ['create_form', { name: 'x', entity_name: 'Deals', schema_json: [text('amont')] }],
  ['update_form', { form_id: 1, schema_json: [text('amont')], confirm: true }],
  [
    'update_form_field',
    { form_id: 1, field_name: 'amount', props_json: { name: 'amont' }, confirm: true },
  ],
])('%s refuses an input that names no field', async (name, args) => {
  expect((await tenant.fails(name, args)).message).toMatch(/missing-field.*"amount"/);
  expect(tenant.writes()).toEqual([]);
});

test('a form with code, a dashboard and an input asked for by type need no field', async () => {
  const args = { entity_name: 'Deals', schema_json: [text('helper')] };
  await tenant.ok('create_form', { ...args, name: 'a', module_code: 'use(helper)' });
  await tenant.ok('create_form', { ...args, name: 'b', form_type: 'dashboard' });
  const own = { form_id: 1, field_name: 'helper', confirm: true };
  expect((await tenant.call('add_field_to_form', { ...own, field_type: 'text' })).notes).toContain(
    'not stored',
  );
  await tenant.ok('update_form_field', { ...own, props_json: { hidden: true } });
});

test('a 2.0 form is edited in its own column, and keeps its wrapper', async () => {
  const { schema: components } = await tenant.row('Forms', 3, { schema: true });
  await store(3, { schema: { revision: 4, components } });
  await tenant.ok('add_field_to_form', { form_id: 3, field_name: 'city', confirm: true });
  await tenant.ok('update_form_field', {
    form_id: 3,
    field_name: 'email',
    props_json: { hidden: true },
    confirm: true,
  });
  expect(await tenant.row('Forms', 3, { schema: true, data: true })).toMatchObject({
    data: null,
    schema: {
      revision: 4,
      components: [
        components[0],
        { ...components[1], hidden: true },
        { name: 'city', position: { lg: { x: 1, y: 3 } } },
      ],
    },
  });
});

test('a 2.0 form of an unknown shape is not overwritten', async () => {
  await store(3, { schema: { tree: {} } });
  const args = { form_id: 3, field_name: 'city', confirm: true };
  expect((await tenant.fails('add_field_to_form', args)).code).toBe('conflict');
  expect(tenant.writes()).toEqual([]);
});

test('a label in one language leaves the other', async () => {
  const labelOf = async () =>
    (await tenant.row('Forms', 1, { data: true })).data.formShema[1].label;
  const { en } = await labelOf();
  await tenant.ok('update_form_field', {
    form_id: 1,
    field_name: 'amount',
    props_json: { label: 'Вартість' },
    confirm: true,
  });
  expect(await labelOf()).toEqual({ en, uk: 'Вартість' });
});

test('update_form changes the alias and who may open the form, and undo restores both', async () => {
  const stored = () => tenant.row('Forms', 3, { alias: true, isPublic: true });
  const args = { form_id: 3, alias: 'firm', is_public: true };
  expect((await tenant.call('update_form', args)).text).toContain('becomes public');
  const { notes } = await tenant.call('update_form', { ...args, confirm: true });
  expect(await stored()).toEqual({ id: 3, alias: 'firm', isPublic: true });
  await tenant.ok('undo', { change_id: changeIdIn(notes), confirm: true });
  expect(await stored()).toEqual({ id: 3, alias: 'company-card', isPublic: false });
  expect((await tenant.fails('update_form', { ...args, alias: 'deal-card' })).code).toBe(
    'conflict',
  );
});

test('a rename names the forms that it breaks, which stay editable', async () => {
  const args = { entity_name: 'Deals', field_name: 'expectedClose', new_name: 'closing' };
  expect((await tenant.call('update_field', args)).text).toMatch(/Deal card.*form 1/);
  expect((await tenant.ok('update_field', { ...args, confirm: true })).broken_forms).toEqual([
    { id: 1, name: 'Deal card' },
  ]);
  await tenant.ok('add_field_to_form', { form_id: 1, field_name: 'company', confirm: true });
  await tenant.ok('update_form_field', {
    form_id: 1,
    field_name: 'expectedClose',
    props_json: { name: 'closing' },
    confirm: true,
  });
  const renamed = await tenant.ok('update_field', {
    entity_name: 'Companies',
    field_name: 'name',
    new_name: 'legalName',
    confirm: true,
  });
  expect(renamed.broken_forms.map(({ id }) => id)).toEqual([1, 3]);
});
