import { expect, test } from '@jest/globals';
import { createSuppa } from '../../../../src/index.js';
import { ids, useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 700, maxPageSize: 100 });
const deals = { entity_name: 'Deals' };

test('following the notes visits each row once, through ties and the answer cap', async () => {
  const agent = await tenant.connect({ SUPPA_MAX_RESULT_CHARS: '9000' });
  const seen = [];
  for (let offset = '0'; offset;) {
    const { value, text, notes } = await agent.call('search_records', {
      ...deals,
      order_by: 'isKey:desc',
      limit: 60,
      offset,
    });
    expect(text.length + notes.length).toBeLessThan(9000);
    seen.push(...ids(value));
    offset = /offset=(\d+)/.exec(notes)?.[1];
  }
  expect([seen.length, new Set(seen).size]).toEqual([700, 700]);
});

test('a list that ends exactly at the limit does not claim more', async () => {
  const { value, notes } = await tenant.call('search_records', {
    ...deals,
    limit: 10,
    offset: 690,
  });
  expect([value.length, notes]).toEqual([10, '']);
});

test('a tenant that caps its pages cuts no answer short, and SUPPA_MAX_RECORDS says when it does', async () => {
  const { value, notes } = await tenant.call('search_records', {
    ...deals,
    fields_json: ['id'],
    limit: 600,
  });
  expect(value).toHaveLength(500);
  expect(notes).toMatch(/SUPPA_MAX_RECORDS.*\n.*offset=500/);
});

test('all pages to the end', async () => {
  const suppa = createSuppa({ env: tenant.variables() });
  const answer = await suppa.call(
    'search_records',
    { ...deals, fields_json: ['id'] },
    { all: true },
  );
  expect([new Set(ids(answer.value)).size, answer.nextOffset]).toEqual([700, undefined]);
});

test('totals cover every row despite the cap', async () => {
  expect(await tenant.ok('aggregate_records', { ...deals, metrics: 'sum:id' })).toEqual([
    { count: 700, sum_id: (700 * 701) / 2 },
  ]);
});

test('an offset past the end says so', async () => {
  expect((await tenant.call('search_records', { ...deals, offset: 900 })).notes).toBe(
    'offset 900 is past the end: 700 rows match.',
  );
});
