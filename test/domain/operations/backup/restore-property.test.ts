import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { changeIdIn, useTenant } from '../../../support/harness.js';
import {
  blocksInOrder,
  byId,
  dumpOf,
  everyRow,
  remove,
  setValues,
} from '../../../support/tenant-dump.js';

const CUSTOM = `{version: 1, entities: [{name: Companies, options: [customFields],
  customFields: [{name: floor, type: integer, contexts: [{field: city, value: Київ}]}]}]}`;
const MORE = { more: { Companies: { customFields: { floor: true } } } };

/** A restore may leave a record with another row of custom values, or with an empty one. */
async function stateOf(tenant) {
  const dump = await dumpOf(tenant, MORE);
  const floor = (row) => JSON.stringify({ ...row, customFields: row.customFields?.floor ?? null });
  return { ...dump, Companies: dump.Companies.map((row) => floor(JSON.parse(row))) };
}

/** Each picks its rows by two numbers. What the tenant refuses is no damage. */
function damages(tenant) {
  const pick = async (entity, at) => {
    // The first file is an avatar, and people are restored only if they are named.
    const rows = (await everyRow(tenant, entity, {})).slice(entity === 'Files' ? 1 : 0);
    return { id: Number(rows[at % Math.min(rows.length, 12)].id) };
  };
  const set = (entity, valuesOf) => async (at, other) =>
    setValues(tenant, entity, (await pick(entity, at)).id, await valuesOf(other));
  const add = (entity, valuesOf) => async (at) => tenant.insert(entity, await valuesOf(at));
  const removing = [
    'Deals',
    'DealsItems',
    'Companies',
    'Tags',
    'Tasks',
    'TasksComments',
    'Checklists',
    'Docs',
    'Pages',
    'PageBlocks',
    'Files',
    'Projects',
  ];
  return [
    set('Deals', (n) => ({ amount: n, notes: n % 2 ? null : '<p>x</p>', meta: { n } })),
    set('Deals', (n) => ({ title: `D${n}`, isKey: n % 2 === 0, closedAt: '2027-02-01T10:00:00Z' })),
    set('Deals', async (n) => ({
      company: await pick('Companies', n),
      owner: await pick('Users', n),
    })),
    set('Deals', async (n) => ({ tags: [await pick('Tags', n)], stage: null, channels: [] })),
    set('Deals', async (n) => ({ attachments: [], contract: await pick('Files', n) })),
    set('DealsItems', async (n) => ({ quantity: n, owner: await pick('Deals', n) })),
    set('Companies', (n) => ({ taxId: n % 2 ? null : `${9e7 + n}`, email: null })),
    set('Companies', (n) => ({ city: 'Київ', customFields: { floor: n % 3 ? n : null } })),
    set('Tasks', async (n) => ({ stage: await pick('StageWorkflows', n) })),
    set('Tasks', (n) => ({ parent: n % 2 ? null : { id: 20 }, watchers: [], attachments: [] })),
    set('Tasks', (n) => ({ htmlDescription: n % 2 ? null : '<p>y</p>', deadline: null })),
    set('TasksComments', () => ({ content: '<p>edited</p>' })),
    set('PageBlocks', () => ({ type: 'text', properties: { title: '<p>z</p>' }, parent: null })),
    set('Pages', async (n) => ({ doc: await pick('Docs', n) })),
    add('Deals', async (n) => ({ title: 'New', company: await pick('Companies', n) })),
    add('DealsItems', async (n) => ({ product: 'New', owner: await pick('Deals', n) })),
    add('Companies', () => ({ name: 'New' })),
    add('TasksComments', async (n) => ({ content: '<p>new</p>', owner: await pick('Tasks', n) })),
    add('PageBlocks', async (n) => ({ type: 'text', page: await pick('Pages', n) })),
    add('Pages', async (n) => ({ title: 'New', doc: await pick('Docs', n) })),
    ...removing.map((entity) => async (at) => remove(tenant, entity, (await pick(entity, at)).id)),
    // Restored bare, a record is left without its custom values.
    async (at) => {
      const { id } = await pick('Companies', at);
      await remove(tenant, 'Companies', id);
      await tenant.raw('data/Companies/restore', byId(id));
    },
    async (at) =>
      tenant.raw(`data/${['Tasks', 'Deals'][at % 2]}/restore`, {
        conditions: { operator: 'and', filters: [] },
      }),
    async (at, other) => {
      const blocks = (await blocksInOrder(tenant, 1)).map(({ id }) => Number(id));
      const [moved, anchor] = [at, other].map((place) => blocks[place % blocks.length]);
      const place = { contextFieldName: 'page', contextValue: 1, updates: {} };
      await tenant.raw('data/custom-order/PageBlocks', {
        instanceIds: [moved],
        beforeInstanceId: anchor,
        ...place,
      });
    },
  ];
}

describe.each([
  ['by default', [], 5],
  ['under every dialect', ['all'], 4],
])('%s', (_name, dialects, numRuns) => {
  const tenant = useTenant({ rows: 8, dialects, directReads: true });

  test('a tenant that was damaged at random equals its backup after a restore, and undo brings the damage back', async () => {
    const kinds = damages(tenant);
    const damage = fc.tuple(fc.nat(kinds.length - 1), fc.nat(50), fc.nat(50));
    const property = fc.asyncProperty(
      fc.array(damage, { minLength: 15, maxLength: 30 }),
      async (steps) => {
        tenant.sandbox.reset();
        const agent = await tenant.connect();
        await agent.applied('apply_schema', { content: CUSTOM, dry_run: false });
        await setValues(tenant, 'Companies', 1, { city: 'Київ', customFields: { floor: 3 } });
        tenant.clock.advance(120_000);
        const { id: backup } = await agent.ok('create_backup');
        const saved = await stateOf(tenant);
        for (const [kind, ...numbers] of steps) {
          tenant.clock.advance(1000);
          await kinds[kind](...numbers).catch(() => undefined);
        }
        const damaged = await stateOf(tenant);

        const restore = await agent.insist('restore_backup', {
          backup,
          remove_added: true,
          confirm: true,
        });
        expect(restore.value).toMatchObject({ left_behind: [] });
        expect(await stateOf(tenant)).toEqual(saved);
        expect(await agent.ok('compare_backup', { backup })).toMatchObject({
          identical: true,
          rows: [],
        });

        const change_id = changeIdIn(restore.notes);
        const { conflicts = [] } = await agent.applied('undo', { change_id, confirm: true });
        // Damage can leave a doc with no page, which no deletion can.
        for (const { reason } of conflicts) expect(reason).toContain('last page');
        if (conflicts.length === 0) expect(await stateOf(tenant)).toEqual(damaged);
      },
    );
    await fc.assert(property, {
      seed: 20270120,
      numRuns,
      endOnFailure: true,
    });
  }, 120_000);
});
