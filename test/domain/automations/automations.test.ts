import { expect, test } from '@jest/globals';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answers, rewrites, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { useFolders } from '../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();

const start = { id: 'start', type: 'trigger.recordCreated', parameters: { entity: 'Deals' } };
const check = { id: 'check', type: 'logic.condition', parameters: { field: 'owner.fullName' } };
const task = {
  id: 'task',
  type: 'action.createRecord',
  parameters: { entity: 'Tasks', values: { title: '{{trigger.title}}' } },
};
const edge = (source, target) => ({ source, target });
const SOUND = {
  name: 'New',
  nodes_json: [start, check, task],
  edges_json: [edge('start', 'check'), edge('check', 'task')],
};
const withTask = (parameters) => ({ nodes_json: [start, check, { ...task, parameters }] });

test('a sound graph becomes a draft, and reads back in the shape that it was given', async () => {
  const { id, active } = await tenant.ok('create_automation', SOUND);
  expect([active, (await tenant.row('Automations', id, { published: true })).published]).toEqual([
    false,
    null,
  ]);
  expect(await tenant.ok('get_automation', { automation_id: id })).toMatchObject({
    nodes: SOUND.nodes_json,
    edges: SOUND.edges_json,
  });
});

test.each([
  [/no trigger/, { nodes_json: [task], edges_json: [] }],
  [/task → gone dangles/, { edges_json: [...SOUND.edges_json, edge('task', 'gone')] }],
  [/id task is repeated/, { nodes_json: [start, check, task, task] }],
  [/No trigger leads to task/, { edges_json: [edge('start', 'check')] }],
  [/cycle through check, task/, { edges_json: [...SOUND.edges_json, edge('task', 'check')] }],
  [/task lacks the parameter values/, withTask({ entity: 'Tasks' })],
  [/no entity "Task".*"Tasks"/, withTask({ entity: 'Task', values: {} })],
  [/Tasks has no field "titel"/, withTask({ entity: 'Tasks', values: { titel: 'x' } })],
  [
    /Deals has no field "sum"/,
    { nodes_json: [start, { ...check, parameters: { field: 'sum' } }, task] },
  ],
])('pre-flight refuses with %s', async (message, change) => {
  expect((await tenant.fails('create_automation', { ...SOUND, ...change })).message).toMatch(
    message,
  );
  expect(tenant.writes()).toEqual([]);
});

test('an update keeps every key that it does not understand', async () => {
  const draft = async () => (await tenant.row('Automations', 1, { draft: true })).draft;
  const before = JSON.stringify(await draft());
  const nodes_json = [start, { ...check, parameters: { value: 7 } }, { ...task, parameters: {} }];
  await tenant.ok('update_automation', {
    automation_id: 1,
    nodes_json,
    edges_json: SOUND.edges_json,
    confirm: true,
  });
  expect(await draft()).toEqual(JSON.parse(before.replace('50000', '7')));
});

test('publishing previews what differs, and unpublishing keeps the draft', async () => {
  const args = { automation_id: 1 };
  expect((await tenant.ok('publish_automation', args)).proposed_changes.differences).toEqual([
    'change node check parameters.value: 100000 → 50000',
  ]);
  await tenant.ok('publish_automation', { ...args, confirm: true });
  await tenant.ok('unpublish_automation', { ...args, confirm: true });
  expect(await tenant.ok('get_automation', args)).toMatchObject({
    active: false,
    unpublished_changes: false,
    nodes: [{}, {}, {}],
  });
  proxy.on(/update/, answers(200, { affected: 1 }));
  expect(
    (await (await proxy.connect()).fails('publish_automation', { ...args, confirm: true })).code,
  ).toBe('unconfirmed');
});

test('a run shows its payload, and its failing step first', async () => {
  const [{ id }, ...others] = await tenant.ok('list_automation_runs', {
    automation_id: 1,
    status: 'failed',
  });
  const run = await tenant.ok('get_automation_run', { run_id: id });
  expect([others, run.trigger_payload, run.steps.map(({ nodeId }) => nodeId)]).toEqual([
    [],
    { id: 2, amount: 150_000 },
    ['task', 'start', 'check'],
  ]);
});

test('node types come from a catalogue, else from automations, else from the built-in list', async () => {
  const source = async () => (await tenant.ok('list_automation_node_types'))[0].source;
  expect(await source()).toBe('existing automations');
  for (const automation_id of [1, 2, 3])
    await tenant.ok('delete_automation', { automation_id, confirm: true });
  expect(await source()).toBe('built-in');
  await tenant.ok('create_entity', {
    name: 'Automation_Node_Types',
    title: 'x',
    title_field_name: 'type',
    fields_json: { name: 'parameters', type: 'json' },
  });
  await tenant.insert('Automation_Node_Types', {
    type: 'hookTrigger',
    parameters: { required: ['path'] },
  });
  expect(await tenant.ok('get_automation_node_schema', { node_type: 'hookTrigger' })).toMatchObject(
    { source: 'catalogue', required: ['path'] },
  );
  expect((await tenant.fails('create_automation', SOUND)).message).toContain('unknown type');
});

test("a profile names the entity, and the tenant's own spelling of a graph is kept", async () => {
  await tenant.ok('create_entity', {
    name: 'Flows',
    title: 'x',
    fields_json: { name: 'definition', type: 'json' },
  });
  const nodes = [
    { id: 1, type: 'cronTrigger', config: { at: 9 } },
    { id: 2, type: 'mail', config: {} },
  ];
  await tenant.insert('Flows', {
    title: 'Old',
    definition: { nodes, connections: [{ from: 1, to: 2 }] },
  });
  const home = newFolder();
  mkdirSync(join(home, 'profiles'));
  writeFileSync(
    join(home, 'profiles', `${new URL(tenant.sandbox.url).host.replace(':', '_')}.json`),
    '{"version":1,"entities":{"automations":"Flows"}}',
  );
  const agent = await tenant.connect({ SUPPA_MCP_HOME: home });
  const read = await agent.ok('get_automation', { automation_id: 1 });
  expect(read.edges).toEqual([edge('1', '2')]);
  expect(
    (await agent.ok('update_automation', { automation_id: 1, name: 'x' })).warnings[0],
  ).toContain('at once');
  await agent.ok('update_automation', {
    automation_id: 1,
    nodes_json: read.nodes,
    edges_json: read.edges,
    confirm: true,
  });
  expect((await tenant.row('Flows', 1, { definition: true })).definition).toEqual({
    nodes,
    connections: [{ from: 1, to: 2 }],
  });
});

test('a tenant with no such entity says so', async () => {
  proxy.on(
    /schema$/,
    rewrites((entities) => entities.filter(({ name }) => !name.startsWith('Automation'))),
  );
  expect(await (await proxy.connect()).fails('list_automations')).toMatchObject({
    message: expect.stringContaining('no entity for automations'),
    next: expect.stringContaining('entities.automations'),
  });
});

test.each([
  ['nodes under another key', { steps: [start] }],
  ['parameters in a list', { nodes: [{ ...start, parameters: [{ name: 'entity' }] }] }],
  [
    'edges between ports',
    {
      nodes: [start, task],
      edges: [edge({ id: 'start', port: 'out' }, { id: 'task', port: 'in' })],
    },
  ],
])('a graph with %s is neither misread nor overwritten', async (_shape, draft) => {
  await tenant.raw('data/Automations/update/3', { fields: { draft } });
  const change = { automation_id: 3, nodes_json: [start], edges_json: [], confirm: true };
  expect((await tenant.fails('get_automation', { automation_id: 3 })).code).toBe('unconfirmed');
  expect((await tenant.fails('update_automation', change)).code).toBe('unconfirmed');
  expect((await tenant.row('Automations', 3, { draft: true })).draft).toEqual(draft);
});

test('two edges between the same nodes are told apart', async () => {
  const yes = { ...edge('start', 'task'), branch: 'yes', delay: 5 };
  const no = { ...edge('start', 'task'), branch: 'no' };
  const graph = (...edges) => ({ nodes: [start, task], edges });
  await tenant.raw('data/Automations/update/3', {
    fields: { draft: graph(yes, no), published: graph({ ...yes, delay: 1 }, no) },
  });
  expect(
    (await tenant.ok('publish_automation', { automation_id: 3 })).proposed_changes.differences,
  ).toEqual(['change edge start → task delay: 1 → 5']);
  await tenant.ok('update_automation', { automation_id: 3, edges_json: [no], confirm: true });
  expect((await tenant.row('Automations', 3, { draft: true })).draft.edges).toEqual([no]);
});
