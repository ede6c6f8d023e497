import { beforeEach, expect, test } from '@jest/globals';
import { changeIdIn, refusedBy, useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 3 });
const CARS = { entity_name: 'Cars' };
const change = async (name, args) =>
  changeIdIn((await tenant.call(name, { ...CARS, ...args, confirm: true })).notes);
const undo = (args) => tenant.ok('undo', { ...args, confirm: true });
const stored = async () => {
  const { fields, title, options } = await tenant.raw('schema/Cars');
  const { titleField } = await tenant.ok('describe_entity', CARS);
  return { fields, title, options, titleField };
};
const fieldNamed = async (name) => (await stored()).fields.find((field) => field.name === name);

beforeEach(() =>
  tenant.ok('create_entity', {
    name: 'Cars',
    title: 'Cars',
    fields_json: [
      { name: 'plate', type: 'text', title: 'Plate', required: true, unique: true, maxLength: 8 },
      { name: 'model', type: 'text' },
    ],
  }),
);

test.each([
  ['update_field', { field_name: 'plate', new_name: 'number', title: 'Number' }],
  ['update_field', { field_name: 'plate', required: false, unique: false }],
  ['update_field', { field_name: 'plate', options_json: { maxLength: null, minLength: 2 } }],
  ['update_field', { field_name: 'model', required: true }],
  ['update_field', { field_name: 'model', options_json: { canSort: false, searchable: true } }],
  ['update_entity_options', { options_json: { globalSearch: true }, title: 'Fleet' }],
  ['set_title_field', { field_name: 'model' }],
])('%s %j is undone, and redone', async (name, args) => {
  const before = await stored();
  await tenant.ok(name, { ...CARS, ...args, ...(name !== 'set_title_field' && { confirm: true }) });
  const after = await stored();
  expect(after).not.toEqual(before);
  const { value, notes } = await tenant.call('undo', { confirm: true });
  expect([value.undone, await stored()]).toEqual([true, before]);
  await undo({ change_id: changeIdIn(notes) });
  expect(await stored()).toEqual(after);
});

test('the preview of such an undo shows both sides, and the values of a renamed field stay', async () => {
  const { id } = await tenant.ok('create_record', { ...CARS, fields_json: { plate: 'AA1' } });
  await change('update_field', { field_name: 'plate', new_name: 'number' });
  expect(await tenant.ok('undo')).toMatchObject({
    current: { name: 'number' },
    proposed_changes: { name: 'plate' },
    warnings: [expect.stringContaining('that use the old name break')],
  });
  await undo();
  expect(await tenant.row('Cars', id, { plate: true })).toMatchObject({ plate: 'AA1' });
});

test('a setting that somebody has changed since is left alone, and named', async () => {
  const change_id = await change('update_field', {
    field_name: 'plate',
    title: 'Mine',
    unique: false,
  });
  await change('update_field', { field_name: 'plate', title: 'Theirs' });
  expect(await undo({ change_id })).toMatchObject({
    undone: false,
    conflicts: [{ field: 'plate.title.en', reason: 'changed since' }, { field: 'plate.title.uk' }],
  });
  expect(await fieldNamed('plate')).toMatchObject({ title: { en: 'Theirs' }, unique: true });
});

test('an old name that another field has taken is not written', async () => {
  const change_id = await change('update_field', { field_name: 'plate', new_name: 'number' });
  await change('update_field', { field_name: 'model', new_name: 'plate' });
  expect(await undo({ change_id })).toMatchObject({
    undone: false,
    conflicts: [{ field: 'number.name' }],
  });
});

test('a change to the schema is undone by itself, and then the change to a record before it', async () => {
  const { id } = await tenant.ok('create_record', { ...CARS, fields_json: { plate: 'AA1' } });
  await change('update_record', { record_id: id, fields_json: { plate: 'BB2' } });
  await change('update_field', { field_name: 'plate', new_name: 'number' });
  expect((await tenant.fails('undo', { last: 2, confirm: true })).next).toContain('one at a time');
  expect([(await undo()).undone, (await undo()).undone]).toEqual([true, true]);
  expect(await tenant.row('Cars', id, { plate: true })).toMatchObject({ plate: 'AA1' });
});

test('a title goes back language by language, and one that it gains is announced', async () => {
  const change_id = await change('update_field', { field_name: 'plate', title: { en: 'Mine' } });
  const polish = { field_name: 'plate', title: { pl: 'Numer' } };
  expect((await tenant.ok('update_field', { ...CARS, ...polish })).undo).toContain('title in pl');
  const gaining = await change('update_field', polish);
  expect(await undo({ change_id })).toMatchObject({ undone: true });
  expect((await fieldNamed('plate')).title).toMatchObject({ en: 'Plate', pl: 'Numer' });
  expect(await undo({ change_id: gaining })).toMatchObject({
    undone: false,
    may_remain: [expect.stringContaining('title in pl')],
  });
});

test('readwrite does not change the schema by way of undo', async () => {
  const change_id = await change('update_field', { field_name: 'plate', unique: false });
  const agent = await tenant.connect({ SUPPA_MODE: 'readwrite' });
  expect(await agent.fails('undo', { change_id, confirm: true })).toMatchObject(
    refusedBy('SUPPA_MODE'),
  );
});

test('what adds to the schema says that it has no undo, before and after', async () => {
  const title = { ...CARS, field_name: 'caption' };
  expect((await tenant.call('set_title_field', title)).notes).toContain('no undo');
  const content = '{version: 2, entities: [{name: Boats}]}';
  expect((await tenant.ok('apply_schema', { content })).undo).toContain('cannot be undone');
  await tenant.ok('apply_schema', { content, dry_run: false });
  expect((await tenant.fails('undo')).message).toContain('schema');
});
