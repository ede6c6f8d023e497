import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { ids, useTenant } from '../../../support/harness.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant({ directReads: true });
const page_id = 3;
const texts = (count) => Array.from({ length: count }, () => ({ title: 'x' }));

const action = fc.record({
  inserts: fc.boolean(),
  picks: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
  anchor: fc.nat(),
  side: fc.constantFrom('after_id', 'before_id'),
});

test('any sequence of inserts and moves leaves the order that was asked for', () =>
  holds(
    fc.asyncProperty(fc.array(action, { minLength: 1, maxLength: 6 }), async (actions) => {
      tenant.sandbox.reset();
      let order = ids(await tenant.ok('create_blocks', { page_id, blocks_json: texts(4) }));
      for (const { inserts, picks, anchor, side } of actions) {
        let placed = inserts ? [] : [...new Set(picks.map((pick) => order[pick % order.length]))];
        const rest = order.filter((id) => !placed.includes(id));
        const at = anchor % rest.length;
        const args = { page_id, [side]: rest[at] };
        if (inserts)
          placed = ids(
            await tenant.ok('insert_block', { ...args, blocks_json: texts(picks.length) }),
          );
        else await tenant.ok('reorder_blocks', { ...args, block_ids: placed });
        order = rest.toSpliced(side === 'after_id' ? at + 1 : at, 0, ...placed);
      }
      expect(ids(await tenant.ok('get_blocks', { page_id }))).toEqual(order);
    }),
    25,
  ));

test('with no anchor, blocks take the order given', async () => {
  const [a, b, c, d] = ids(await tenant.ok('create_blocks', { page_id, blocks_json: texts(4) }));
  await tenant.ok('reorder_blocks', { page_id, block_ids: [d, b, c] });
  expect(ids(await tenant.ok('get_blocks', { page_id }))).toEqual([a, d, b, c]);
});

test("a block goes to its anchor's level", async () => {
  await tenant.ok('insert_block', {
    page_id: 1,
    after_id: 5,
    blocks_json: { type: 'bulletlist', title: 'a < b' },
  });
  await tenant.ok('reorder_blocks', { page_id: 1, block_ids: '7', before_id: 5 });
  expect(await tenant.ok('read_page', { page_id: 1 })).toContain(
    '  - Meet the team\n  - Laptop\n  - a < b\n  - Badge',
  );
});

test.each([
  ['insert_block', { page_id, after_id: 1, blocks_json: texts(1) }, /not on page 3/],
  ['reorder_blocks', { page_id: 2, block_ids: '1', after_id: 23 }, /not on page 2/],
  ['reorder_blocks', { page_id: 1, block_ids: '4', after_id: 5 }, /inside/],
  ['reorder_blocks', { page_id: 1, block_ids: '4', after_id: 4 }, /twice/],
  ['create_blocks', { page_id, blocks_json: [{ type: 'heading1' }] }, /nearest is "head1"/],
  ['create_blocks', { page_id, blocks_json: [{ text: 'lost' }] }, /text/],
  [
    'create_blocks',
    { page_id, blocks_json: [{ type: 'links', properties: { url: 'javascript:x()' } }] },
    /url/,
  ],
])('%s refuses %j', async (name, args, message) => {
  expect((await tenant.fails(name, args)).message).toMatch(message);
  expect(tenant.writes()).toEqual([]);
});

test('a table is given as rows, and code stays plain', async () => {
  const blocks_json = [
    {
      table: [
        ['Name', 'Qty'],
        ['<5', 2],
      ],
    },
    { type: 'code', title: '<b>\n</b>' },
  ];
  await tenant.ok('create_blocks', { page_id, blocks_json });
  expect(await tenant.ok('read_page', { page_id })).toBe(
    '| Name | Qty |\n| - | - |\n| <5 | 2 |\n\n```\n<b>\n</b>\n```\n',
  );
});

test('update_block keeps the properties that it was not given', async () => {
  const { properties } = await tenant.ok('update_block', {
    block_id: 10,
    title: 'Signed',
    confirm: true,
  });
  expect(properties).toEqual({ title: '<p>Signed</p>', content: [], checked: true });
});

test('delete_block takes the nested blocks, and says so first', async () => {
  expect((await tenant.ok('delete_block', { block_id: 4 })).warnings[0]).toContain('Laptop');
  expect((await tenant.ok('delete_block', { block_id: 4, confirm: true })).nested_ids).toEqual([
    5, 6,
  ]);
});
