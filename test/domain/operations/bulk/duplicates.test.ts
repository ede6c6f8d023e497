import { expect, test } from '@jest/globals';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 30 });
const proxy = useFaultProxy(tenant);
const COMPANIES = { entity_name: 'Companies' };
const dealsOf = async (id) =>
  ids(await tenant.rows('Deals', {}, [{ field: 'company.id', comparator: '=', value: id }]));

test.each([
  [['ТОВ «Ромашка»', '"РОМАШКА" тов', 'Ромашка'], 3],
  [['Коваль Олена', 'Олена  Коваль'], 2],
  [['+38 (067) 123-45-67', '0671234567'], 2],
  [['Plan 1.2', 'Plan 2.1', 'Plan 12'], undefined],
  [['a.b@x.com', 'b.a@x.com'], undefined],
])('among %j the group of duplicates has %s records', async (names, count) => {
  await tenant.insert('Companies', ...names.map((name) => ({ name })));
  expect((await tenant.ok('find_duplicates', COMPANIES)).map((group) => group.count)).toEqual(
    count ? [count] : [],
  );
});

test('empty values are no duplicates', async () => {
  await tenant.insert('Companies', { name: 'a' }, { name: 'b' });
  expect(await tenant.ok('find_duplicates', { ...COMPANIES, fields: 'taxId' })).toEqual([]);
});

test("a record's references are counted, and a delete's preview says the same", async () => {
  const count = (await dealsOf(1)).length;
  const record = { ...COMPANIES, record_id: 1 };
  expect((await tenant.ok('get_record', { ...record, with_references: true }))._references).toEqual(
    [{ entity: 'Deals', field: 'company', count }],
  );
  expect((await tenant.ok('delete_record', record)).warnings).toEqual([
    `Records that point at it: ${count} in Deals.company.`,
  ]);
});

test('a merge repoints, fills and deletes, and undo puts all of it back', async () => {
  const [keep_id] = await tenant.insert('Companies', { name: 'Northwind' });
  const all = async () => [
    await tenant.rows('Companies', { name: true, taxId: true, city: true }),
    await tenant.rows('Deals', { company: { id: true } }),
  ];
  const [before, deals] = [await all(), await dealsOf(1)];
  const args = { ...COMPANIES, keep_id, merge_ids: '1' };
  expect((await tenant.ok('merge_records', args)).warnings).toEqual([
    expect.stringContaining('Other values of name'),
  ]);
  expect(await tenant.ok('merge_records', { ...args, confirm: true })).toMatchObject({
    merged: [1],
    repointed: deals.length,
  });
  expect([await dealsOf(keep_id), await tenant.row('Companies', 1)]).toEqual([deals, undefined]);
  expect(await tenant.row('Companies', keep_id, { name: true, taxId: true })).toMatchObject({
    name: 'Northwind',
    taxId: '04127700',
  });
  expect((await tenant.ok('undo', { confirm: true })).undone).toBe(true);
  expect(await all()).toEqual(before);
});

test('a list that held both records holds the kept one once', async () => {
  const [deal] = await tenant.insert('Deals', {
    title: 'x',
    tags: [{ id: 1 }, { id: 2 }, { id: 3 }],
  });
  await tenant.ok('merge_records', {
    entity_name: 'Tags',
    keep_id: 1,
    merge_ids: '2',
    confirm: true,
  });
  expect(ids((await tenant.row('Deals', deal, { tags: { id: true } })).tags)).toEqual([1, 3]);
});

test('nothing is deleted while a reference could not be moved', async () => {
  proxy.on(/Deals\/update/, answers(403), 1);
  await (
    await proxy.connect()
  ).fails('merge_records', { ...COMPANIES, keep_id: 2, merge_ids: '1', confirm: true });
  expect(await tenant.row('Companies', 1)).toEqual({ id: 1 });
});
