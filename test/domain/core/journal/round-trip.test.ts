import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { CATALOG } from '../../../../src/domain/catalog.js';
import { changeIdIn, useTenant } from '../../../support/harness.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant({ rows: 6, directReads: true });
const ID = { id: true };
const place = fc.nat(50);
const word = fc.constantFrom('Київ', 'a < b', '007', 'Кава і чай');
const orNull = (values) => fc.option(values, { freq: 4 });
const pick = (items, at) => items[at % items.length];

const dealValues = fc.record(
  {
    title: word,
    amount: orNull(fc.constantFrom(0, 12.5, 0.129)),
    isKey: fc.boolean(),
    stage: orNull(fc.constantFrom('won', 'lost')),
    owner: orNull(fc.constantFrom(1, 2)),
    tags: fc.subarray([1, 2, 3]),
    expectedClose: orNull(fc.constant('25.01.2027')),
    closedAt: orNull(fc.constant('2027-03-28 03:30')),
    notes: orNull(word),
    meta: orNull(fc.constantFrom({ a: [1] }, { b: null })),
  },
  { requiredKeys: ['title'] },
);
const markdown = fc
  .shuffledSubarray(['# Title', 'One', 'Two', '- a\n  - b', '- b', '> Quote', '---'], {
    minLength: 1,
  })
  .map((parts) => parts.join('\n\n'));

const deal = (at) => ({ entity_name: 'Deals', record_id: 1 + (at % 6) });
const block = (live, at) => pick(live.blocks, at)?.id ?? 1;
const KINDS = {
  create_record: ({ values }) => ({ entity_name: 'Deals', fields_json: [values, values] }),
  update_record: ({ a, values }) => ({ ...deal(a), fields_json: values }),
  delete_record: ({ a }) => deal(a),
  restore_record: ({ a }) => deal(a),
  'update_record custom': ({ a, b }, live) => ({
    entity_name: 'Companies',
    record_id: pick(live.companies, a)?.id ?? 1,
    fields_json: { customFields: { district: `${b}` } },
  }),
  'delete_record custom': ({ a }, live) => ({
    entity_name: 'Companies',
    record_id: pick(live.companies, a)?.id ?? 1,
  }),
  copy_record: ({ a }) => deal(a),
  close_task: ({ a }) => ({ task_id: 1 + (a % 3) }),
  add_comment: ({ values }) => ({ task_id: 1, content: values.title }),
  write_page: ({ text }) => ({ page_id: 1, markdown: text, mode: 'replace' }),
  create_page: ({ text }) => ({ doc_id: 1, title: 'New', markdown: text }),
  insert_block: ({ a }, live) => ({
    page_id: 1,
    blocks_json: [{ type: 'text', title: 'x' }],
    before_id: block(live, a),
  }),
  reorder_blocks: ({ a, b }, live) => ({
    page_id: 1,
    block_ids: [block(live, a), block(live, a + 2)],
    after_id: block(live, b),
  }),
  delete_block: ({ a }, live) => ({ block_id: block(live, a) }),
};
const writes = fc.array(
  fc.record({
    kind: fc.constantFrom(...Object.keys(KINDS)),
    a: place,
    b: place,
    values: dealValues,
    text: markdown,
  }),
  { minLength: 4, maxLength: 9 },
);

async function liveData() {
  const plain = Object.fromEntries(
    ['title', 'amount', 'isKey', 'expectedClose', 'closedAt', 'notes', 'meta'].map((name) => [
      name,
      true,
    ]),
  );
  const companies = await tenant.rows('Companies', { customFields: { district: true } }, [
    { field: 'city', comparator: '=', value: 'Київ' },
  ]);
  return {
    deals: await tenant.rows('Deals', { ...plain, stage: ID, owner: ID, tags: ID }),
    companies: companies.map(({ id, customFields }) => ({
      id,
      district: customFields?.district ?? null,
    })),
    tasks: await tenant.rows('Tasks', { stage: ID, closedAt: true }),
    comments: await tenant.rows('TasksComments'),
    pages: await tenant.rows('Pages', { title: true }),
    blocks: await tenant.rows('PageBlocks', { type: true, properties: true, parent: ID }, [
      { field: 'page.id', comparator: '=', value: 1 },
    ]),
    page: await tenant.ok('read_page', { page_id: 1, with_ids: true }),
  };
}

test('random writes, undone in reverse, leave the live data as it was', async () => {
  const applied = new Set();
  await holds(
    fc.asyncProperty(writes, async (list) => {
      tenant.sandbox.reset();
      await tenant.insert(
        'Companies',
        { name: 'A', city: 'Київ' },
        { name: 'B', city: 'Київ', customFields: { district: 'Поділ' } },
      );
      const history = [];
      for (const { kind, ...drawn } of list) {
        const [live, [name]] = [await liveData(), kind.split(' ')];
        const isGated = CATALOG.find((operation) => operation.name === name).gate === 'confirm';
        const { notes } = await tenant.call(name, {
          ...KINDS[kind](drawn, live),
          ...(isGated && { confirm: true }),
        });
        if (changeIdIn(notes)) history.unshift({ live, change_id: changeIdIn(notes), kind });
      }
      for (const { live, change_id, kind } of history) {
        expect(await tenant.ok('undo', { change_id, confirm: true })).toMatchObject({
          undone: true,
        });
        expect(await liveData()).toEqual(live);
        applied.add(kind);
      }
    }),
    20,
  );
  expect([...applied].sort()).toEqual(Object.keys(KINDS).sort());
});
