import { describe, expect, test } from '@jest/globals';
import { useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 3 });
const proxy = useFaultProxy(tenant);
const YES = { confirm: true };
const edit = (entity, id, fields) => {
  tenant.clock.advance(1000);
  return tenant.raw(`data/${entity}/update/${id}`, { fields });
};
const isLive = async (entity, id) => (await tenant.row(entity, id, {})) !== undefined;
const newCompany = async () =>
  (await tenant.ok('create_record', { entity_name: 'Companies', fields_json: { name: 'New' } })).id;

describe.each([
  ['edited', (id) => edit('Companies', id, { city: 'Львів' })],
  ['points at it', (id) => edit('Deals', 1, { company: { id } })],
])('a new record that is in use (%s)', (reason, use) => {
  test('stays as a conflict, and goes with a preview that names it', async () => {
    const id = await newCompany();
    await use(id);
    const { change_id, ...report } = await tenant.ok('undo', YES);
    expect(report).toMatchObject({
      undone: false,
      deleted: 0,
      conflicts: [{ entity: 'Companies', id, reason: expect.stringContaining(reason) }],
    });
    const { warnings, preview_id } = await tenant.ok('undo', { change_id });
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`^Companies ${id} .*${reason}`))]);
    await tenant.ok('undo', { change_id, preview_id, ...YES });
    expect(await isLive('Companies', id)).toBe(false);
  });

  test('makes an earlier preview stale', async () => {
    const id = await newCompany();
    await tenant.ok('undo');
    await use(id);
    expect((await tenant.fails('undo', YES)).code).toBe('stale_preview');
  });
});

test('a page that stays keeps its blocks, while the other new rows of a change go', async () => {
  const { id } = await tenant.ok('create_page', {
    doc_id: 1,
    title: 'New',
    markdown: 'One\n\nTwo',
  });
  await tenant.insert('PageBlocks', {
    page: { id },
    type: 'text',
    properties: { title: '<p>Theirs</p>' },
  });
  expect(await tenant.ok('undo', YES)).toMatchObject({ deleted: 0, conflict_count: 3 });
  const [kept] = await tenant.ok('create_tasks', { tasks_json: ['A', 'B'] });
  await edit('Tasks', kept.id, { title: 'Theirs' });
  expect(await tenant.ok('undo', YES)).toMatchObject({ deleted: 1, conflicts: [{ id: kept.id }] });
});

test.each([
  [false, { undone: true }],
  [true, { undone: false }],
])(
  "a change's own writes to its copy are no edit, but a later one is (%s)",
  async (isEdited, report) => {
    proxy.on(/update/, ({ forward }) => (tenant.clock.advance(500), forward()));
    const agent = await proxy.connect();
    const args = {
      entity_name: 'Deals',
      record_id: 1,
      copy_relations: true,
      fields_json: { code: 'C' },
    };
    const { id } = await agent.ok('copy_record', args);
    if (isEdited) await edit('Deals', id, { amount: 1 });
    expect(await agent.ok('undo', YES)).toMatchObject(report);
  },
);

describe('undoing the reopening of a task', () => {
  const closing = () => tenant.row('Tasks', 1, { closedAt: true, closedBy: { id: true } });
  async function reopened(agent) {
    await agent.ok('close_task', { task_id: 1, ...YES });
    const before = await closing();
    tenant.clock.advance(86_400_000);
    await agent.ok('move_task', { task_id: 1, stage: 'Backlog', ...YES });
    return before;
  }

  test('puts back when it was closed', async () => {
    const before = await reopened(tenant.agent);
    expect((await tenant.ok('undo')).proposed_changes.closedAt).toBe(before.closedAt);
    expect(await tenant.ok('undo', YES)).toMatchObject({ undone: true });
    expect(await closing()).toEqual(before);
  });

  test('says so if the tenant keeps its own time', async () => {
    const agent = await proxy.connect();
    await reopened(agent);
    proxy.on(/update/, ({ body: { fields }, forward }) =>
      forward({ fields: { ...fields, closedAt: undefined } }),
    );
    expect(await agent.ok('undo', YES)).toMatchObject({
      undone: false,
      conflicts: [{ id: 1, field: 'closedAt' }],
    });
  });
});
