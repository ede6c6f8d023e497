import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { createSuppa } from '../../../../src/index.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 150, dialects: ['page-cap', 'numbers-as-text', 'inner-joins'] });
const proxy = useFaultProxy(tenant);
const deals = { entity_name: 'Deals' };
const SEARCH = /Deals\/search/;

const client = () => createSuppa({ env: { ...tenant.variables(), SUPPA_BASE_URL: proxy.url } });
const all = (order_by, more = {}) =>
  client().call(
    'search_records',
    { ...deals, fields_json: ['id'], order_by, ...more },
    { all: true },
  );
const byOffset = async (order_by) =>
  ids(await tenant.ok('search_records', { ...deals, fields_json: ['id'], order_by, limit: 200 }));
const remove = (value) =>
  tenant.raw('data/Deals/remove', { conditions: { field: 'id', comparator: 'in', value } });

/** Before each of the first pages, a colleague deletes two rows that were read and adds three. */
function churn(order) {
  const gone = [];
  proxy.on(SEARCH, ({ forward }) => forward(), 1);
  proxy.on(
    SEARCH,
    async ({ forward }) => {
      const some = order.slice(gone.length, gone.length + 2);
      gone.push(...some);
      await remove(some);
      if (gone.length % 4 === 0)
        await tenant.insert(
          'Deals',
          { title: 'A', amount: 1 },
          { title: 'Я' },
          { title: 'N', amount: 1e6 },
        );
      return forward();
    },
    12,
  );
  return (list) => list.filter((id) => id <= 150 && !gone.includes(id));
}

describe('a whole list', () => {
  test.each([
    'createdAt:desc',
    'id:desc',
    'title:asc',
    'amount:desc',
    'closedAt:asc',
    'closedAt:desc',
    'isKey:desc,expectedClose:asc',
    'probability:asc,isKey:asc,notes:desc',
  ])('by %s keeps each row once and in order while others delete and add', async (by) => {
    const order = await byOffset(by);
    const lasting = churn(order);
    const { value } = await all(by);
    expect(lasting(ids(value))).toEqual(lasting(order));
    expect(new Set(ids(value)).size).toBe(value.length);
    expect(Object.keys(value[0])).toEqual(['id']);
  });

  test.each(['stage:asc', 'owner.fullName:desc'])(
    'by %s, which is no key, loses no row',
    async (by) => {
      const order = await byOffset(by);
      expect(ids((await all(by)).value)).toEqual(order);
      const lasting = churn(order);
      const { value, notes } = await all(by);
      expect(lasting(ids(value)).sort()).toEqual(lasting(order).sort());
      expect(notes.join()).toContain('out of order');
    },
  );

  test('starts at its offset', async () => {
    const order = await byOffset('isKey:asc');
    expect(ids((await all('isKey:asc', { offset: 40 })).value)).toEqual(order.slice(40));
  });

  test.each([
    ['refuses', answers(400)],
    ['ignores', ({ body, forward }) => forward({ ...body, conditions: {} })],
  ])('is whole where the tenant %s a filter on the key', async (_how, fault) => {
    proxy.on(SEARCH, (request) =>
      JSON.stringify(request.body.conditions).includes('title')
        ? fault(request)
        : request.forward(),
    );
    expect(ids((await all('title:desc')).value)).toEqual(await byOffset('title:desc'));
  });
});

describe('ranges read side by side', () => {
  const newFolder = useFolders();

  test('come in order and once each, through gaps, at most 8 at a time', async () => {
    await tenant.insert('Deals', ...Array.from({ length: 450 }, () => ({ title: 'More' })));
    const every = Array.from({ length: 600 }, (_, at) => at + 1);
    const isGone = (id) => (id < 200 && id % 3 > 0) || (id > 300 && id < 420) || id % 41 === 0;
    await remove(every.filter(isGone));
    let [open, most] = [0, 0];
    proxy.on(SEARCH, async ({ forward }) => {
      most = Math.max(most, (open += 1));
      return forward().finally(() => (open -= 1));
    });
    const output_path = join(newFolder(), 'deals.jsonl');
    await client().call('export_records', { ...deals, fields: ['id'], output_path });
    const rows = readFileSync(output_path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(ids(rows)).toEqual(every.filter((id) => !isGone(id)));
    expect([most > 1, most <= 8]).toEqual([true, true]);
  });

  test('fail the sum if one of them fails', async () => {
    proxy.on(SEARCH, ({ body, forward }) =>
      body.conditions.filters[0].value === 100 ? answers(403)() : forward(),
    );
    const sum = client().call('aggregate_records', { ...deals, metrics: 'sum:id' });
    await expect(sum).rejects.toMatchObject({ code: 'forbidden' });
  });
});

test.each(['min:amount', 'max:amount', 'max:closedAt', 'min:owner.createdAt'])(
  'a lone %s takes two requests, and equals what adding up finds',
  async (metrics) => {
    const [{ sum_id, ...expected }] = await tenant.ok('aggregate_records', {
      ...deals,
      metrics: `${metrics},sum:id`,
    });
    const agent = await proxy.connect();
    expect(await agent.ok('aggregate_records', { ...deals, metrics })).toEqual([expected]);
    expect(proxy.count(/search/)).toBe(2);
  },
);
