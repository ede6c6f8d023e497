import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { SuppaError } from '../../../../src/domain/base/errors.js';
import { readFilters } from '../../../../src/domain/platform/filters.js';
import { readOrder } from '../../../../src/domain/platform/order.js';
import { pathsIn, readProjection } from '../../../../src/domain/platform/projection.js';
import { ids, useTenant } from '../../../support/harness.js';
import { fieldName, holds, json } from '../../../support/seeded.js';

const tenant = useTenant();
const search = (filters_json) =>
  tenant.ok('search_records', {
    entity_name: 'Deals',
    filters_json,
    fields_json: ['id'],
    order_by: 'id',
    limit: 500,
  });

test('any nesting of AND and OR selects the rows that it says', async () => {
  const deals = await tenant.rows('Deals', { probability: true });
  const leaf = fc.record({
    field: fc.constantFrom('id', 'probability'),
    comparator: fc.constantFrom('<', '>='),
    value: fc.nat(200),
  });
  const { node } = fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 3 }, leaf, tie('group')),
    group: fc.record({
      operator: fc.constantFrom('and', 'or'),
      filters: fc.array(tie('node'), { minLength: 1, maxLength: 3 }),
    }),
  }));
  const passes = (filter, deal) =>
    filter.filters
      ? filter.filters[filter.operator === 'and' ? 'every' : 'some']((inner) => passes(inner, deal))
      : deal[filter.field] !== null &&
        deal[filter.field] < filter.value === (filter.comparator === '<');
  await holds(
    fc.asyncProperty(node, async (filter) => {
      expect(ids(await search(filter))).toEqual(ids(deals.filter((deal) => passes(filter, deal))));
    }),
    40,
  );
});

test('a relation compares with an id in any spelling or a title, and an enum with its value', async () => {
  const deals = await tenant.rows('Deals', { owner: true, stage: { value: true } });
  const mine = ids(deals.filter(({ owner }) => owner?.id === 1));
  expect(mine.length).toBeGreaterThan(0);
  for (const value of [1, '1', { id: 1 }, '$current-user', 'Олена Коваль']) {
    expect(ids(await search({ field: 'owner', value }))).toEqual(mine);
  }
  expect(ids(await search({ field: 'stage', comparator: 'IN', value: ['won', 'lost'] }))).toEqual(
    ids(deals.filter(({ stage }) => ['won', 'lost'].includes(stage.value))),
  );
});

test('a date in a filter is that whole day in SUPPA_TZ, the 25-hour one too', async () => {
  const times = [
    '2030-10-26T20:59:59Z',
    '2030-10-26T21:00:00Z',
    '2030-10-27T21:59:59Z',
    '2030-10-27T22:00:00Z',
  ];
  const [before, first, last, after] = await tenant.insert(
    'Deals',
    ...times.map((closedAt) => ({ title: 'x', closedAt })),
  );
  const late = { field: 'closedAt', comparator: '>', value: '2030-01-01' };
  const on = async (comparator, value = '27.10.2030') =>
    ids(await search([late, { field: 'closedAt', comparator, value }]));
  expect(await on('=')).toEqual([first, last]);
  expect(await on('<=')).toEqual([before, first, last]);
  expect(await on('>')).toEqual([after]);
  expect(await on('!=')).toEqual([before, after]);
  expect(await on('between', ['2030-10-27', '2030-10-27'])).toEqual([first, last]);
});

test.each([
  [{ field: 'a', op: '>', value: 1 }, /unknown key "op"/],
  [[{ field: 'a' }], /filters_json\[0\] has no value/],
  [{ field: 'a', comparator: 'liek', value: 1 }, /nearest is "like"/],
  [{ field: 'a', comparator: 'contains', value: 1 }, /Use "like"/],
  [{ operator: 'xor', filters: [] }, /unknown operator/],
  [{ title: 'x' }, /unknown key "title"/],
  [Array(201).fill({ field: 'a', value: 1 }), /more than 200/],
])('a malformed filter %# is refused, not guessed at', (given, cause) => {
  expect(() => readFilters(given)).toThrow(cause);
});

test('the parsers give a result or a clear error for any input', () => {
  const survives = (parse) => (given) => {
    try {
      return parse(given) !== undefined;
    } catch (error) {
      return error instanceof SuppaError;
    }
  };
  holds(fc.property(json, survives(readFilters)));
  holds(fc.property(json, survives(readProjection)));
  holds(fc.property(fc.string(), survives(readOrder)));
});

test('a projection survives being written as paths', () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.dictionary(fieldName, fc.oneof({ maxDepth: 3 }, fc.constant(true), tie('tree')), {
      minKeys: 1,
      maxKeys: 3,
      noNullPrototype: true,
    }),
  }));
  holds(
    fc.property(
      tree,
      (projection) => void expect(readProjection(pathsIn(projection))).toEqual(projection),
    ),
  );
});

test('a filter takes "me" and an enum in any spelling, as a write does', async () => {
  const deals = await tenant.rows('Deals', { owner: true, stage: { value: true } });
  const owned = (test) => ids(deals.filter(({ owner }) => test(owner?.id)));
  const on = async (field, comparator, value) => ids(await search({ field, comparator, value }));
  expect(await on('owner', '=', 'me')).toEqual(owned((id) => id === 1));
  expect(await on('owner', '!=', 'Я')).toEqual(owned((id) => id !== 1));
  const both = ['me', 'Anna Miller'];
  expect(await on('owner', 'in', both)).toEqual(owned((id) => [1, 3].includes(id)));
  expect(await on('owner', 'not in', both)).toEqual(owned((id) => ![1, 3].includes(id)));
  expect(await on('stage', '!=', 'Won')).toEqual(
    ids(deals.filter(({ stage }) => stage.value !== 'won')),
  );

  const count = (value) => tenant.ok('count_tasks', { filters_json: { field: 'priority', value } });
  expect(await count('Високий')).toEqual(await count('high'));
});

test('a filter on a value that the enum lacks is refused, with the values', async () => {
  const filters_json = { field: 'stage', comparator: '!=', value: 'wonn' };
  for (const field of ['stage', 'stage.value', 'stage.title', 'stage.name', 'channels']) {
    const args = { entity_name: 'Deals', filters_json: { ...filters_json, field }, confirm: true };
    const { message, next } = await tenant.fails('delete_records', args);
    expect(`${message} ${next}`).toMatch(/has no value "wonn".*(won|web) \(id/);
  }
});

test('null in a list stands for an empty field', async () => {
  const deals = await tenant.rows('Deals', { owner: true });
  const on = async (comparator) =>
    ids(await search({ field: 'owner', comparator, value: [1, null] }));
  expect(deals.some(({ owner }) => !owner)).toBe(true);
  expect(await on('in')).toEqual(ids(deals.filter(({ owner }) => !owner || owner.id === 1)));
  expect(await on('not in')).toEqual(ids(deals.filter(({ owner }) => owner && owner.id !== 1)));
});
