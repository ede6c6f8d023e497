import { describe, expect, it } from '@jest/globals';
import { refusal, useTenant, where } from './tenant-client.js';
import type { Json } from './tenant-client.js';

const tenant = useTenant();
const asc = (field: string) => ({ field, order: 'asc' });

describe('search', () => {
  const body = { fields: { id: true }, limit: 1, offset: 0, orderBy: [asc('id')], searchValue: '' };

  it.each(['limit', 'offset', 'orderBy', 'searchValue'])('requires %s', async (key) => {
    const reply = await tenant.call('data/Tasks/search', { ...body, [key]: undefined });
    expect(reply).toEqual(refusal(400, expect.stringContaining(key)));
  });

  it('ignores unknown keys, and adds access keys unless told not to', async () => {
    const [row] = await tenant.ok('data/Tasks/search', { ...body, surprise: 1 });
    expect(Object.keys(row)).toEqual(['id', '$readAccess', '$updateAccess', '$instanceAccess']);
    expect(await tenant.ok('data/Tasks/search', { ...body, getAccessByFields: false })).toEqual([
      { id: 1 },
    ]);
  });

  it('answers 404 for an unknown entity', async () => {
    expect((await tenant.call('data/tasks/search', body)).status).toBe(404);
  });
});

describe('projections', () => {
  it('expand relations, each with deletedAt', async () => {
    const fields = { project: true, type: { icon: { name: true } }, tags: { name: true } };
    expect(await tenant.get('Tasks', 1, fields)).toEqual({
      project: { id: 1, deletedAt: null },
      type: { icon: { name: 'check' }, deletedAt: null },
      tags: [{ name: 'frontend', deletedAt: null }],
    });
  });

  it('hide a deleted relation unless asked for it', async () => {
    await tenant.ok('data/Projects/remove', { conditions: where('id', '=', 1) });
    expect(await tenant.get('Tasks', 1, { project: true })).toEqual({ project: null });
    const [project] = await tenant.column('Tasks', 'project', { includeDeletedRelations: true });
    expect(project).toEqual({ id: 1, deletedAt: expect.any(String) });
  });

  it.each([{ title: { en: true } }, { watchers: '#expand_tree(2)' }, { title: 1 }])(
    'refuse %j',
    async (fields) => {
      expect((await tenant.call('data/Tasks/select', { fields })).status).toBe(400);
    },
  );
});

describe('order and paging', () => {
  async function readAll(orderBy: Json[]): Promise<number[]> {
    const ids: number[] = [];
    for (let offset = 0; offset < 200; offset += 30) {
      ids.push(...(await tenant.column('Deals', 'id', { orderBy, offset, limit: 30 })));
    }
    return ids;
  }

  it('loses rows without a tie-break, and none with one', async () => {
    expect(new Set(await readAll([])).size).toBeLessThan(200);
    expect(new Set(await readAll([asc('probability')])).size).toBeLessThan(200);
    expect(new Set(await readAll([asc('probability'), asc('id')])).size).toBe(200);
  });

  it('keeps a single page complete and sorted despite its ties', async () => {
    const rows = await tenant.select('Deals', { orderBy: [asc('probability')] });
    const probabilities = rows.map(({ probability }) => probability);
    expect(probabilities).toEqual(probabilities.toSorted((a, b) => a - b));
    expect(new Set(rows.map(({ id }) => id)).size).toBe(200);
  });

  it('puts nulls last when ascending and first when descending', async () => {
    const amounts = (order: string) =>
      tenant.column('Deals', 'amount', { orderBy: [{ field: 'amount', order }] });
    expect((await amounts('asc')).at(-1)).toBeNull();
    expect((await amounts('desc'))[0]).toBeNull();
  });

  it('pages by key in both directions', async () => {
    const up = { conditions: where('id', '>', 10), limit: 2 };
    const down = {
      conditions: where('id', '<', 10),
      limit: 2,
      orderBy: [{ field: 'id', order: 'desc' }],
    };
    expect(await tenant.column('Deals', 'id', up)).toEqual([11, 12]);
    expect(await tenant.column('Deals', 'id', down)).toEqual([9, 8]);
  });

  it('sees a write between two runs of one sorted query', async () => {
    const cheapest = { orderBy: [asc('amount')], limit: 1 };
    expect(await tenant.column('Deals', 'id', cheapest)).not.toEqual([9]);
    await tenant.update('Deals', 9, { amount: 1 });
    expect(await tenant.column('Deals', 'id', cheapest)).toEqual([9]);
  });
});

describe('counts', () => {
  it('come as text under the key that asked', async () => {
    expect(await tenant.select('Deals', { fields: { id: '#count' }, orderBy: [] })).toEqual([
      { id: '200' },
    ]);
    const none = { fields: { count: '#count' }, orderBy: [], conditions: where('id', '=', 0) };
    expect(await tenant.select('Deals', none)).toEqual([{ count: '0' }]);
  });

  it('list workflows by group, with the workflow rows themselves under null', async () => {
    const groups = await tenant.select('StageWorkflows', {
      fields: { id: '#count', workflow: { name: true } },
      groupBy: [{ field: 'workflow.id' }],
      orderBy: [asc('workflow.name')],
    });
    expect(groups).toMatchObject([
      { id: '6', workflow: { name: 'Development' } },
      { id: '5', workflow: { name: 'Продажі' } },
      { id: '2', workflow: null },
    ]);
  });

  it.each([
    { fields: { id: '#count' }, orderBy: [asc('id')] },
    { fields: { id: '#count', title: true }, groupBy: [{ field: 'stage.id' }] },
    { fields: { id: '#count' }, groupBy: [{ field: 'tags.id' }] },
  ])('refuse %j', async (query) => {
    expect((await tenant.call('data/Deals/select', query)).status).toBe(400);
  });
});

describe('page blocks', () => {
  const readPage = (page: number, includeDeletedRelations = true) =>
    tenant.select('PageBlocks', {
      conditions: {
        operator: 'and',
        filters: [where('page.id', '=', page), where('parent', '=', null)],
      },
      fields: { id: true, type: true, deletedAt: true, children: '#expand_tree(10)' },
      orderBy: [{ field: 'page', order: 'desc', function: '#custom_order', args: [page] }],
      includeDeletedRelations,
    });

  it('bring deleted children along with includeDeletedRelations', async () => {
    expect((await readPage(1)).at(-1).children).toMatchObject([
      { deletedAt: null, children: [] },
      { deletedAt: expect.any(String) },
    ]);
    expect((await readPage(1, false)).at(-1).children).toHaveLength(1);
  });

  it('move in reverse, beside an anchor named from its own side', async () => {
    const page = await tenant.find('Pages', 'title', 'Holidays');
    const add = async () => (await tenant.insert('PageBlocks', { page, type: 'text' }))[0].id;
    const order = async () => (await readPage(page.id)).map(({ id }) => id);
    const move = (body: Json) =>
      tenant.call('data/custom-order/PageBlocks', {
        contextFieldName: 'page',
        contextValue: page.id,
        updates: {},
        ...body,
      });
    const [a, b, c, d] = [await add(), await add(), await add(), await add()];

    expect(await move({ instanceIds: [c, d], beforeInstanceId: a })).toEqual({ status: 200 });
    expect(await order()).toEqual([a, d, c, b]);
    await move({ instanceIds: [b], afterInstanceId: a });
    const e = await add();
    expect(await order()).toEqual([b, a, d, c, e]);
    expect((await move({ instanceIds: [1], afterInstanceId: a })).status).toBe(400);
  });
});
