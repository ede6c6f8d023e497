import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { MOST_IDS } from '../../../../src/domain/core/read/exact/id-sets.js';
import { ALL_DIALECTS } from '../../../../src/sandbox/dialects.js';
import { ids, useTenant } from '../../../support/harness.js';

// Random filters and groupings are put to the product, and to a plain evaluation of the same data.

const DEALS = { entity_name: 'Deals' };
const DAYS = ['2027-01-10', '2027-01-11', '2027-03-05'];
const maybe = (...values) => fc.constantFrom(null, ...values);

const deals = fc.array(
  fc.record({
    code: maybe('', 'a', 'b'),
    probability: maybe(10, 50),
    closedAt: maybe(...DAYS),
    stage: maybe('won', 'lost'),
    owner: maybe(1, 2, 3),
    company: maybe(0, 1, 2, 3),
    tags: fc.subarray([0, 1, 2]),
    channels: fc.subarray(['web', 'phone']),
    items: fc.array(fc.record({ quantity: maybe(1, 5), isGone: fc.boolean() }), { maxLength: 3 }),
    isGone: fc.constantFrom(false, false, false, true),
  }),
  { minLength: 40, maxLength: 40 },
);

/** Puts the deals on the tenant, and deletes some of them and of what they point at. */
async function plant(tenant, seed) {
  const remove = (entity, value) =>
    tenant.raw(`data/${entity}/remove`, { conditions: { field: 'id', comparator: 'in', value } });
  // A dialect may send an id as text.
  const insert = async (entity, row) => Number((await tenant.insert(entity, row))[0]);
  async function made(entity, rows) {
    const all = [];
    for (const row of rows) all.push({ ...row, id: await insert(entity, row) });
    return all;
  }
  await remove('Deals', ids(await tenant.rows('Deals', {})));
  const cities = ['Kyiv', null, 'Lviv', 'Kyiv'];
  const companies = await made(
    'Companies',
    cities.map((city, at) => ({ name: `C${at}`, city })),
  );
  const tags = await made(
    'Tags',
    ['t0', 't1', 't2'].map((name) => ({ name })),
  );
  const enums = await tenant.ok('search_records', {
    entity_name: 'Enums',
    fields_json: ['value'],
    limit: 200,
  });
  const valueOf = (value) => enums.find((row) => row.value === value) ?? null;
  const link = (row) => row && { id: row.id };
  const model = [];
  for (const drawn of fc.sample(deals, { seed, numRuns: 1 })[0]) {
    const { code, probability, closedAt, isGone } = drawn;
    const deal = {
      stage: valueOf(drawn.stage),
      owner: drawn.owner && { id: drawn.owner, isGone: drawn.owner === 3 },
      company: companies[drawn.company] ?? null,
      tags: drawn.tags.map((at) => tags[at]),
      channels: drawn.channels.map(valueOf),
    };
    const links = Object.entries(deal).map(([name, to]) => [
      name,
      Array.isArray(to) ? to.map(link) : link(to),
    ]);
    const own = { title: 'Deal', code, probability, closedAt: closedAt && `${closedAt}T12:00:00Z` };
    const id = await insert('Deals', { ...own, ...Object.fromEntries(links) });
    const rows = drawn.items.map(({ quantity }) => ({ product: 'P', quantity, owner: { id } }));
    const items = (await made('DealsItems', rows)).map((item, at) => ({
      ...item,
      ...drawn.items[at],
    }));
    model.push({ ...own, ...deal, id, closedAt, items, isGone });
  }
  for (const row of [companies[2], companies[3], tags[2]]) row.isGone = true;
  const gone = {
    DealsItems: model.flatMap(({ items }) => items),
    Deals: model,
    Companies: companies,
    Tags: tags,
  };
  for (const [entity, rows] of Object.entries(gone))
    await remove(entity, ids(rows.filter(({ isGone }) => isGone)));
  await remove('Users', [3]);
  return {
    model: model.filter(({ isGone }) => !isGone),
    companies,
    tags,
    everyItem: gone.DealsItems,
  };
}

/** What a record shows along a path. */
const valuesAt = (row, [name, ...rest]) =>
  [row[name]]
    .flat()
    .filter((value) => value !== null && !value.isGone)
    .flatMap((value) =>
      rest.length > 0 ? valuesAt(value, rest) : (value.value ?? value.id ?? value),
    );

const TESTS = {
  '=': (stored, value) => stored === value,
  in: (stored, values) => values.includes(stored),
  '<': (stored, value) => stored < value,
  '>=': (stored, value) => stored >= value,
  'is not null': () => true,
  'not empty': (stored) => stored !== '',
};
const DENIES = { '!=': '=', 'not in': 'in', 'is null': 'is not null', empty: 'not empty' };

function passes(row, { operator, filters, field, comparator, value }) {
  if (filters) return filters[operator === 'and' ? 'every' : 'some']((one) => passes(row, one));
  const test = TESTS[DENIES[comparator] ?? comparator];
  return (
    valuesAt(row, field.split('.')).some((stored) => test(stored, value)) !== comparator in DENIES
  );
}

function filtersOver({ companies, tags }) {
  const on = (field, values, ...more) =>
    fc
      .constantFrom('=', '!=', 'in', 'not in', 'is null', 'is not null', ...more)
      .chain((comparator) =>
        fc.record({
          field: fc.constant(field),
          comparator: fc.constant(comparator),
          value: comparator.endsWith('in')
            ? fc.subarray(values, { minLength: 1 })
            : fc.constantFrom(...values),
        }),
      );
  const condition = fc.oneof(
    on('code', ['a', 'b'], 'empty', 'not empty'),
    on('probability', [10, 50], '<', '>='),
    on('closedAt', DAYS, '<', '>='),
    on('stage', ['won', 'lost']),
    on('owner', [1, 2]),
    on('company', ids(companies.slice(0, 2))),
    on('company.city', ['Kyiv', 'Lviv']),
    on('tags', ids(tags)),
    on('tags.name', ['t0', 't1', 't2']),
    on('channels', ['web', 'phone']),
    on('items.quantity', [1, 5], '<', '>='),
  );
  const group = (member) =>
    fc.record({
      operator: fc.constantFrom('and', 'or'),
      filters: fc.array(member, { minLength: 1, maxLength: 3 }),
    });
  return fc.oneof(condition, group(condition), group(fc.oneof(condition, group(condition))));
}

const GROUPINGS = ['owner', 'company', 'company.city', 'stage', 'probability'];

function tally(pairs) {
  const counts = {};
  for (const [key, count] of pairs) counts[key] = (counts[key] ?? 0) + count;
  return counts;
}

const CHOOSING = [
  'inner-joins',
  'unequal-takes-empty',
  'to-many-joined',
  'filters-see-deleted',
  'deleted-relations',
  'parts-deleted-along',
];

describe.each([
  ['no dialect', [], {}],
  ...CHOOSING.map((dialect) => [dialect, [dialect], {}]),
  ['every dialect', ALL_DIALECTS, {}],
  ['no dialect, with lists of ids too long to send', [], { related: 1, own: 3 }],
  ['every dialect, with lists of ids too long to send', ALL_DIALECTS, { related: 1, own: 3 }],
])('in %s', (name, dialects, limits) => {
  const tenant = useTenant({ rows: 2, dialects, directReads: true });
  const seed = 20270120 + name.length;

  test('a search, a count by group and a delete choose the rows that are meant', async () => {
    const { model, everyItem, ...related } = await plant(tenant, seed);
    const usual = { ...MOST_IDS };
    const groupings = fc.subarray(GROUPINGS, { maxLength: 2 });
    const property = fc.asyncProperty(
      filtersOver(related),
      groupings,
      async (filters_json, group_by) => {
        const meant = model.filter((row) => passes(row, filters_json));
        const args = { ...DEALS, filters_json };
        const page = { fields_json: ['id'], order_by: 'id:desc', offset: 1, limit: 50 };
        expect(ids(await tenant.ok('search_records', { ...args, ...page }))).toEqual(
          ids(meant).reverse().slice(1),
        );

        const groups = await tenant.ok('aggregate_records', { ...args, group_by });
        const shown = groups.map((group) => [
          JSON.stringify(group_by.map((key) => group[key]?.id ?? group[key])),
          group.count,
        ]);
        const keyOf = (row) =>
          JSON.stringify(group_by.map((path) => valuesAt(row, path.split('.'))[0]));
        expect(shown.filter(([, count]) => count > 0).sort()).toEqual(
          Object.entries(tally(meant.map((row) => [keyOf(row), 1]))).sort(),
        );

        const { proposed_changes } = await tenant.ok('delete_records', args);
        expect(proposed_changes.records).toBe(meant.length);
      },
    );
    Object.assign(MOST_IDS, limits);
    await fc
      .assert(property, { seed, numRuns: 20, endOnFailure: true })
      .finally(() => Object.assign(MOST_IDS, usual));

    const orphaned = { field: 'company.deletedAt', comparator: 'is not null' };
    expect(await tenant.ok('aggregate_records', { ...DEALS, filters_json: orphaned })).toEqual([
      { count: model.filter(({ company }) => company?.isGone).length },
    ]);
    const items = model.flatMap((deal) => deal.items).filter(({ isGone }) => !isGone);
    expect(
      await tenant.ok('aggregate_records', { entity_name: 'DealsItems', metrics: 'sum:quantity' }),
    ).toEqual([
      { count: items.length, sum_quantity: items.reduce((sum, { quantity }) => sum + quantity, 0) },
    ]);
    const gone = await tenant.ok('search_records', {
      entity_name: 'DealsItems',
      filters_json: { field: 'product', value: 'P' },
      deleted_scope: 'deleted',
      limit: 500,
    });
    expect(ids(gone).sort()).toEqual(ids(everyItem.filter((item) => !items.includes(item))).sort());
  }, 120_000);
});
