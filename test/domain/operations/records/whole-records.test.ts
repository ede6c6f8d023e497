import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 5 });
const ROWS = [{ product: 'Pump', quantity: 2 }, { product: 'Hose' }];
const deal = (fields_json) => ({ entity_name: 'Deals', fields_json });
const productsOf = async (id) =>
  (
    await tenant.rows('DealsItems', { product: true }, [
      { field: 'owner.id', comparator: '=', value: id },
    ])
  ).map(({ product }) => product);

test.each(['DealsItems', 'items'])(
  'a record comes with its rows under %s, as one change',
  async (key) => {
    const before = await tenant.rows('DealsItems', {});
    const made = await tenant.ok('create_record', deal({ title: 'a', [key]: ROWS }));
    expect(made[key]).toMatchObject([{ product: 'Pump' }, { product: 'Hose' }]);
    expect(await productsOf(made.id)).toEqual(['Pump', 'Hose']);
    await tenant.ok('undo', { confirm: true });
    expect(await tenant.rows('DealsItems', {})).toEqual(before);
    expect(await tenant.row('Deals', made.id, {})).toBeUndefined();
  },
);

test('each of several records gets its own rows', async () => {
  const deals = ROWS.map((row) => ({ title: row.product, items: [row] }));
  const made = await tenant.ok('create_record', deal(deals));
  expect(await Promise.all(made.map(({ id }) => productsOf(id)))).toEqual([['Pump'], ['Hose']]);
});

test.each([
  [{ quantity: 1 }, 'product is required'],
  [{ product: 'a', quantity: -1 }, 'below the minimum'],
  [{ product: 'a', colour: 'red' }, 'colour'],
  [{ product: 'a', owner: 1 }, 'without owner'],
  [{ product: 'a', id: 1 }, 'id cannot be written'],
])('the row %j stops the call before its first write', async (row, text) => {
  const { message } = await tenant.fails(
    'create_record',
    deal({ title: 'a', items: [ROWS[0], row] }),
  );
  expect(message).toContain('items[1]');
  expect(message).toContain(text);
  expect(tenant.writes()).toEqual([]);
});

test.each(['title', 'title,items'])('a form of %s takes rows', async (fields) => {
  const form = await tenant.ok('create_form', { name: 'x', entity_name: 'Deals', fields });
  const values_json = { title: 'a', DealsItems: ROWS };
  const made = await tenant.ok('submit_form', { form_id: form.id, values_json });
  expect(await productsOf(made.id)).toEqual(['Pump', 'Hose']);
});

test('a copy takes other values, which are checked first', async () => {
  const [record_id] = await tenant.insert('Deals', { title: 'a', probability: 5 });
  for (const values of [{ probability: 500 }, { company: 999_999 }, { colour: 'red' }])
    await tenant.fails('copy_record', { ...deal(values), record_id });
  expect(tenant.writes()).toEqual([]);
  const { id } = await tenant.ok('copy_record', { ...deal({ title: 'b' }), record_id });
  const fields = { title: true, probability: true };
  expect(await tenant.row('Deals', id, fields)).toEqual({ id, title: 'b', probability: 5 });
  expect((await tenant.row('Deals', record_id, fields)).title).toBe('a');
  await tenant.ok('undo', { confirm: true });
  expect(await tenant.row('Deals', id, {})).toBeUndefined();
});

test('no record tool switches an automation on or changes what it runs', async () => {
  const entity_name = 'AutomationWorkflow';
  const [off, on] = await tenant.insert(
    entity_name,
    { name: 'off', isActive: false },
    { name: 'on', isActive: true },
  );
  const fields_json = { name: 'x', isActive: 'true' };
  const content = 'name,isActive\noff,yes\nnew,yes';
  const calls = [
    ['create_record', { fields_json }],
    ['create_record', { fields_json: [fields_json] }],
    ['update_record', { record_id: off, fields_json, confirm: true }],
    ['update_record', { record_id: on, fields_json: { activeNodes: [{}] }, confirm: true }],
    ['update_records', { record_ids: [off], fields_json, confirm: true }],
    ['import_records', { content, key_fields: 'name', dry_run: false }],
    ['copy_record', { record_id: off, fields_json }],
  ];
  for (const [name, args] of calls)
    expect((await tenant.call(name, { entity_name, ...args })).text).toContain(
      'publish_automation',
    );
  expect((await tenant.fails('copy_record', { entity_name, record_id: on })).code).toBe('conflict');
  expect(tenant.writes()).toEqual([]);
  const stop = { entity_name, record_id: on, fields_json: { isActive: false }, confirm: true };
  expect((await tenant.ok('update_record', stop)).isActive).toBe(false);
});
