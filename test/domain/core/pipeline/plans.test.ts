import { expect, test } from '@jest/globals';
import * as z from 'zod';
import { defineOperation } from '../../../../src/index.js';
import { useTenant } from '../../../support/harness.js';
import { MemoryLogger } from '../../../support/memory-logger.js';

const tenant = useTenant();

const planOf = (steps) => ({
  target: { entity: 'Deals', id: null, title: null },
  proposed: {},
  current: null,
  steps,
});
const insert = (entity, row) => ({ kind: 'insert', entity, rows: [row], returning: {} });

const operations = [
  defineOperation({
    name: 'deal_with_item',
    summary: 'Create a deal and its first item.',
    toolset: 'test',
    effect: 'create',
    gate: 'dry_run',
    input: { field: z.string().default('product') },
    plan: async ({ field }) =>
      planOf(async function* () {
        const [deal] = yield insert('Deals', { title: 'Parent' });
        const [item] = yield insert('DealsItems', { owner: { id: deal.id }, [field]: 'Desk' });
        return { deal: deal.id, item: item.id };
      }),
  }),
  defineOperation({
    name: 'tolerant',
    summary: 'Go on after a refusal.',
    toolset: 'test',
    effect: 'change',
    input: {},
    plan: async () =>
      planOf(async function* () {
        try {
          yield insert('Deals', { nonsense: 1 });
          return {};
        } catch (error) {
          yield { kind: 'remove', entity: 'Deals', ids: [1] };
          return { refused: error.code };
        }
      }),
  }),
];

const connect = (variables) => tenant.connect(variables, { operations });

test('a dry run is the default, and writes nothing', async () => {
  expect(await (await connect()).ok('deal_with_item')).toMatchObject({ dry_run: true });
  expect(tenant.writes()).toEqual([]);
});

test('a step uses the id that an earlier one produced', async () => {
  const { deal, item } = await (await connect()).ok('deal_with_item', { dry_run: false });
  expect((await tenant.row('DealsItems', item, { owner: true })).owner.id).toBe(deal);
});

test('a plan that stops halfway says what was applied', async () => {
  const error = await (await connect()).fails('deal_with_item', { dry_run: false, field: 'nope' });
  expect(error.message).toMatch(
    /^Already applied: insert Deals \(new id 201\)\. Then: .*"nope" does not resolve/,
  );
});

test('a plan may handle the failure of a step', async () => {
  expect(await (await connect()).ok('tolerant')).toEqual({ refused: 'unknown_field' });
});

test('policy judges each step, whatever the operation declared', async () => {
  const error = await (await connect({ SUPPA_ENABLE_DELETE: 'false' })).fails('tolerant');
  expect(error.message).toContain('SUPPA_ENABLE_DELETE');
  expect(await tenant.row('Deals', 1)).toBeDefined();
});

test('the log has the intent and the outcome of each step, and no field values', async () => {
  const logger = new MemoryLogger('info');
  const agent = await tenant.connect({}, { operations, ports: { logger } });
  const { item } = await agent.ok('deal_with_item', { dry_run: false });
  expect(logger.lines.map((line) => line.replace(/^.*?deal_with_item: /, ''))).toEqual([
    'about to insert Deals',
    'done: insert Deals (new id 201)',
    'about to insert DealsItems',
    `done: insert DealsItems (new id ${item})`,
  ]);
});
