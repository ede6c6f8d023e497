import { beforeEach, expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 0 });
const aggregate = (args) => tenant.ok('aggregate_records', { entity_name: 'Deals', ...args });

beforeEach(async () => {
  const fields_json = [
    { title: 'a', stage: 'won', owner: 1, amount: 0.1, closedAt: '2027-01-31T21:59:00Z' },
    { title: 'b', stage: 'won', owner: 1, amount: 0.2, closedAt: '2027-01-31T22:00:00Z' },
    { title: 'c', stage: 'won', owner: 2 },
    { title: 'd', stage: 'lost', amount: 10, closedAt: '2027-02-10T10:00:00Z' },
  ];
  await tenant.ok('create_record', { entity_name: 'Deals', fields_json });
  tenant.requests.length = 0;
});

test('sums are exact, and empty values count for nothing', async () => {
  expect(
    await aggregate({
      group_by: 'stage',
      metrics: 'count,sum:amount,avg:amount,min:amount,max:closedAt',
    }),
  ).toEqual([
    {
      stage: 'won',
      count: 3,
      sum_amount: 0.3,
      avg_amount: 0.15,
      min_amount: 0.1,
      max_closedAt: '2027-01-31T22:00:00.000Z',
    },
    {
      stage: 'lost',
      count: 1,
      sum_amount: 10,
      avg_amount: 10,
      min_amount: 10,
      max_closedAt: '2027-02-10T10:00:00.000Z',
    },
  ]);
});

test('months are months in SUPPA_TZ, in their order', async () => {
  expect(await aggregate({ group_by: 'closedAt:month' })).toEqual([
    { closedAt_month: '2027-01', count: 1 },
    { closedAt_month: '2027-02', count: 2 },
    { closedAt_month: null, count: 1 },
  ]);
});

test('the tenant counts the groups and their total, and gives what adding up would', async () => {
  const group_by = 'owner,stage';
  const counted = await aggregate({ group_by });
  expect(tenant.requests.filter(({ method }) => method === 'POST')).toHaveLength(2);
  expect(counted[0]).toEqual({
    owner: { id: 1, fullName: 'Олена Коваль' },
    stage: 'won',
    count: 2,
  });
  expect(await aggregate({ group_by, metrics: 'sum:id' })).toMatchObject(counted);
});

test('totals over no rows are zero, and say why', async () => {
  const filters_json = { field: 'stage', value: 'lead' };
  const { value, notes } = await tenant.call('aggregate_records', {
    entity_name: 'Deals',
    filters_json,
    metrics: 'sum:amount,avg:amount',
  });
  expect(value).toEqual([{ count: 0, sum_amount: 0, avg_amount: null }]);
  expect(notes).toContain('Without stage.value = "lead"');
});

test('a long scan reports its progress', async () => {
  const seen = [];
  await tenant.agent.call(
    'aggregate_records',
    { entity_name: 'Deals', metrics: 'sum:amount' },
    { onprogress: ({ progress }) => seen.push(progress) },
  );
  expect(seen).toEqual([4]);
});

test.each([
  [{ metrics: 'sum:title' }, /title is text/],
  [{ metrics: 'median:amount' }, /metrics cannot be read/],
  [{ metrics: 'sum:amout' }, /"amount"/],
  [{ group_by: 'tags' }, /one plain value/],
  [{ group_by: 'amount:month' }, /group_by cannot be read/],
])('%j is refused', async (args, cause) => {
  expect(
    (await tenant.fails('aggregate_records', { entity_name: 'Deals', ...args })).message,
  ).toMatch(cause);
});
