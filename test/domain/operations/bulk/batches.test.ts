import { describe, expect, test } from '@jest/globals';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 30 });
const proxy = useFaultProxy(tenant);
const DEALS = { entity_name: 'Deals' };
const FIRST_TEN = { field: 'id', comparator: '<=', value: 10 };
const CALLS = [
  ['update_records', { fields_json: { title: 'x' } }],
  ['delete_records', {}],
];

describe.each(CALLS)('%s', (name, args) => {
  test.each([
    undefined,
    '[]',
    '{}',
    '{"operator":"or","filters":[]}',
    '{"field":"id","value":1,"disabled":true}',
  ])('refuses the filter %s', async (filters_json) => {
    expect(
      (await tenant.fails(name, { ...DEALS, ...args, filters_json, confirm: true })).code,
    ).toBe('invalid_argument');
    expect(tenant.requests).toEqual([]);
  });

  test('previews a count and a sample, within the cap, and notices a row that joined since', async () => {
    const call = { ...DEALS, ...args, filters_json: { field: 'id', comparator: '>', value: 20 } };
    const { proposed_changes, preview_id } = await tenant.ok(name, call);
    const { records, sample_changes, sample_deleted } = proposed_changes;
    expect([records, (sample_changes ?? sample_deleted).length]).toEqual([10, 5]);
    expect(
      (await (await tenant.connect({ SUPPA_MAX_BATCH_WRITES: '9' })).fails(name, call)).message,
    ).toContain('SUPPA_MAX_BATCH_WRITES');
    await tenant.insert('Deals', { title: 'Late' });
    expect((await tenant.fails(name, { ...call, confirm: true, preview_id })).code).toBe(
      'stale_preview',
    );
  });

  test('is undone as a whole', async () => {
    const before = await tenant.rows('Deals', { title: true });
    await tenant.ok(name, { ...DEALS, ...args, filters_json: FIRST_TEN, confirm: true });
    expect(await tenant.rows('Deals', { title: true })).not.toEqual(before);
    await tenant.ok('undo', { confirm: true });
    expect(await tenant.rows('Deals', { title: true })).toEqual(before);
  });
});

test('an update accounts for every row, and adds to each list by itself', async () => {
  const made = await tenant.insert(
    'Deals',
    ...[[1], [2], [], [3]].map((tags) => ({ title: 'x', tags: tags.map((id) => ({ id })) })),
  );
  proxy.on(new RegExp(`update/${made[3]}`), answers(403));
  const args = {
    ...DEALS,
    record_ids: [...made, 999],
    fields_json: { tags: { add: [2] } },
    confirm: true,
  };
  expect(await (await proxy.connect()).ok('update_records', args)).toMatchObject({
    records: 4,
    updated: 2,
    unchanged: 1,
    failed: 2,
    failures: [{ ids: [made[3]] }],
    not_found: [999],
  });
  expect(ids((await tenant.row('Deals', made[0], { tags: { id: true } })).tags)).toEqual([1, 2]);
});

test('a delete counts the rows that are really gone', async () => {
  proxy.on(/remove/, ({ forward }) =>
    forward({
      conditions: { operator: 'and', filters: [{ field: 'id', comparator: '=', value: 1 }] },
    }),
  );
  expect(
    await (
      await proxy.connect()
    ).ok('delete_records', { ...DEALS, record_ids: '1,2', confirm: true }),
  ).toMatchObject({ deleted: 1, failed: 1, failures: [{ ids: [2] }] });
});
