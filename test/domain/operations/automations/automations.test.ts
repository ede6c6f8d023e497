import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, NOW, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);

const TABLE = 'AutomationWorkflow';
const start = { id: 'start', type: 'triggerEntity', parameters: { entityName: 'Deals' } };
const check = { id: 'check', type: 'if', parameters: { field: 'owner.fullName' } };
const task = {
  id: 'task',
  type: 'entityCreate',
  parameters: { entityName: 'Tasks', values: { title: '={{ $trigger.title }}' } },
};
const edge = (source, target, output = undefined) => ({
  source,
  target,
  ...(output && { output }),
});
const SOUND = {
  name: 'New',
  nodes_json: [start, check, task],
  edges_json: [edge('start', 'check'), edge('check', 'task', 'true')],
};
const withTask = (parameters) => ({ nodes_json: [start, check, { ...task, parameters }] });
const store = (id, fields) => tenant.raw(`data/${TABLE}/update/${id}`, { fields });
const columns = (id) => tenant.row(TABLE, id, { nodes: true, connections: true, settings: true });
const to = (node, rest = {}) => [{ node, index: 0, ...rest }];

test('a sound graph becomes a draft in the real columns, and reads back as it was given', async () => {
  const { id, active } = await tenant.ok('create_automation', SOUND);
  expect(active).toBe(false);
  expect(
    await tenant.row(TABLE, id, { nodes: true, connections: true, activeNodes: true }),
  ).toEqual({
    id,
    nodes: SOUND.nodes_json,
    connections: { start: { main: to('check') }, check: { true: to('task') } },
    activeNodes: null,
  });
  expect(await tenant.ok('get_automation', { automation_id: id })).toMatchObject({
    nodes: SOUND.nodes_json,
    edges: SOUND.edges_json,
    unpublished_changes: true,
  });
});

test("the vendor's names for a node's and an edge's keys are taken", async () => {
  const { id } = await tenant.ok('create_automation', {
    name: 'New',
    nodes_json: [
      { id: 'a', type: 'triggerEntity', config: { entityName: 'Deals' } },
      { id: 'b', type: 'merge' },
    ],
    edges_json: [{ from: 'a', fromHandle: 'out', to: 'b', toIndex: 1 }],
  });
  expect(await columns(id)).toMatchObject({
    nodes: [{ parameters: { entityName: 'Deals' } }, {}],
    connections: { a: { out: [{ node: 'b', index: 1 }] } },
  });
});

test.each([
  [/no trigger/, { nodes_json: [task], edges_json: [] }],
  [/→ gone dangles/, { edges_json: [...SOUND.edges_json, edge('task', 'gone')] }],
  [/id task is repeated/, { nodes_json: [start, check, task, task] }],
  [/No trigger leads to task/, { edges_json: [edge('start', 'check')] }],
  [/cycle through check, task/, { edges_json: [...SOUND.edges_json, edge('task', 'check')] }],
  [/names no output.*false, true/, { edges_json: [edge('start', 'check'), edge('check', 'task')] }],
  [/output "True" of if/, { edges_json: [edge('start', 'check'), edge('check', 'task', 'True')] }],
  [/task lacks the parameter values/, withTask({ entityName: 'Tasks' })],
  [
    /unknown type "emailSent".*"emailSend"/,
    { nodes_json: [start, check, { ...task, type: 'emailSent' }] },
  ],
  [/no entity "Task".*"Tasks"/, withTask({ entityName: 'Task', values: {} })],
  [/Tasks has no field "titel"/, withTask({ entityName: 'Tasks', values: { titel: 'x' } })],
  [
    /Deals has no field "sum"/,
    { nodes_json: [start, { ...check, parameters: { field: 'sum' } }, task] },
  ],
])('a new graph is refused with %s', async (message, change) => {
  expect((await tenant.fails('create_automation', { ...SOUND, ...change })).message).toMatch(
    message,
  );
  expect(tenant.writes()).toEqual([]);
});

describe.each([[[]], [['keyed-nodes']]])('under the dialects %j', (dialects) => {
  const own = useTenant({ dialects });

  test('both branches, the settings and unknown keys survive a read and a write', async () => {
    const connections = {
      start: { main: to('check', { type: 'main' }), error: [] },
      check: { true: to('task'), false: to('mail') },
    };
    await own.raw(`data/${TABLE}/update/1`, { fields: { connections } });
    const stored = () => own.row(TABLE, 1, { nodes: true, connections: true, settings: true });
    const before = JSON.stringify(await stored());
    const { nodes, edges } = await own.ok('get_automation', { automation_id: 1 });
    expect(edges.map(({ output, target }) => `${output} ${target}`)).toEqual([
      'main check',
      'true task',
      'false mail',
    ]);
    await own.ok('update_automation', {
      automation_id: 1,
      nodes_json: nodes.map(({ id, type }) => ({
        id,
        type,
        parameters: id === 'check' ? { value: 7 } : {},
      })),
      edges_json: edges.map(({ source, target }) => ({ source, target })).reverse(),
      confirm: true,
    });
    expect(await stored()).toEqual(JSON.parse(before.replace('50000', '7')));
  });
});

test('a flaw that the graph has does not block an edit, but a new one does', async () => {
  const lost = { id: 'lost', type: 'merge', parameters: {} };
  await store(3, {
    nodes: [start, check, task, lost],
    connections: {
      start: { main: to('check') },
      check: { true: to('task') },
      task: { main: to('check') },
    },
  });
  const { nodes, edges } = await tenant.ok('get_automation', { automation_id: 3 });
  const change = (edges_json) => ({
    automation_id: 3,
    nodes_json: [...nodes, { id: 'more', type: 'merge' }],
    edges_json,
    confirm: true,
  });
  const ownCycle = [...edges, edge('start', 'more'), edge('more', 'more')];
  expect((await tenant.fails('update_automation', change(ownCycle))).message).toMatch(
    /cycle through more\.$/,
  );
  const { isError, notes } = await tenant.call(
    'update_automation',
    change([...edges, edge('task', 'more'), edge('more', 'check')]),
  );
  expect([isError, notes]).toEqual([
    false,
    expect.stringContaining('before: No trigger leads to lost'),
  ]);
});

test('publishing previews what differs, is read back, and says that it is inferred', async () => {
  const args = { automation_id: 1 };
  expect((await tenant.ok('publish_automation', args)).proposed_changes.differences).toEqual([
    'change node check parameters.value: 100000 → 50000',
  ]);
  expect((await tenant.call('publish_automation', { ...args, confirm: true })).notes).toContain(
    'inferred',
  );
  expect(await tenant.row(TABLE, 1, { hasUnpublishedChanges: true, publishedAt: true })).toEqual({
    id: 1,
    hasUnpublishedChanges: false,
    publishedAt: NOW,
  });
  await tenant.ok('unpublish_automation', { ...args, confirm: true });
  expect(await tenant.ok('get_automation', args)).toMatchObject({
    active: false,
    unpublished_changes: false,
    nodes: [{}, {}, {}, {}],
  });
  proxy.on(/update/, answers(200, { affected: 1 }));
  expect(
    (await (await proxy.connect()).fails('publish_automation', { ...args, confirm: true })).code,
  ).toBe('unconfirmed');
});

test('a branch is never guessed, and one that no graph uses makes a note', async () => {
  await store(1, { connections: { start: { main: to('check') }, check: { true: to('task') } } });
  const from = (branch) => ({ ...SOUND, edges_json: [edge('start', 'check'), branch] });
  expect((await tenant.fails('create_automation', from(edge('check', 'task')))).message).toContain(
    'names no output',
  );
  expect(
    (
      await tenant.call(
        'create_automation',
        from({ ...edge('check', 'task'), sourceHandle: 'ture' }),
      )
    ).notes,
  ).toContain('"ture"');
});

test('is_active picks either kind', async () => {
  await store(2, { isActive: null });
  const listed = async (is_active) => ids(await tenant.ok('list_automations', { is_active }));
  expect([await listed(true), await listed(false)]).toEqual([[1], [2, 3]]);
});

test.each(['error', 'failed'])(
  'a run found by %s shows its payload, and its failing step first',
  async (status) => {
    const [{ id }, ...others] = await tenant.ok('list_automation_runs', {
      automation_id: 1,
      status,
    });
    const run = await tenant.ok('get_automation_run', { run_id: id });
    expect([
      others,
      run.automation.id,
      run.trigger_payload,
      run.steps.map(({ nodeId }) => nodeId),
    ]).toEqual([[], 1, { id: 2, amount: 150_000 }, ['task', 'start', 'check']]);
    expect(run.steps[2].output).toEqual({ result: true });
  },
);

test('node types come from the catalogue, without its abstract entries', async () => {
  expect(
    (await tenant.ok('list_automation_node_types', { search: 'trigger' })).map(({ type }) => type),
  ).toEqual(['triggerEntity', 'triggerSchedule']);
  expect(await tenant.ok('list_automation_node_types', { search: 'if' })).toContainEqual(
    expect.objectContaining({
      parameters: expect.arrayContaining(['field']),
      outputs: ['false', 'true'],
      example: expect.objectContaining({ field: 'amount' }),
    }),
  );
  expect(await tenant.ok('get_automation_node_schema', { node_type: 'if' })).toMatchObject({
    source: 'catalogue',
    required: ['field'],
    outputs: ['false', 'true'],
  });
});

describe('with no catalogue', () => {
  const own = useTenant({ dialects: ['no-node-catalogue'] });

  test('node types come from the graphs, and then from the built-in pair', async () => {
    expect(await own.ok('get_automation_node_schema', { node_type: 'entityCreate' })).toMatchObject(
      { source: 'existing automations', required: ['entityName', 'values'] },
    );
    for (const automation_id of [1, 2, 3])
      await own.ok('delete_automation', { automation_id, confirm: true });
    expect((await own.ok('list_automation_node_types'))[0].source).toBe('built-in');
  });
});

test.each([
  ['parameters in a list', { nodes: [{ ...start, parameters: [{ name: 'entity' }] }] }],
  ['connections in a list', { connections: [{ from: 'start', to: 'task' }] }],
  ['lists within an output', { connections: { start: { main: [to('task')] } } }],
])('a graph with %s is neither misread nor overwritten', async (_shape, fields) => {
  await store(3, fields);
  const change = { automation_id: 3, nodes_json: [start], edges_json: [], confirm: true };
  expect((await tenant.fails('get_automation', { automation_id: 3 })).code).toBe('unconfirmed');
  expect((await tenant.fails('update_automation', change)).code).toBe('unconfirmed');
  expect(await columns(3)).toMatchObject(fields);
});

test('two edges between the same nodes are told apart by their outputs', async () => {
  const nodes = [start, task];
  const links = (delay) => ({ start: { yes: to('task', { delay }), no: to('task') } });
  await store(3, { nodes, connections: links(5), activeNodes: nodes, activeConnections: links(1) });
  expect(
    (await tenant.ok('publish_automation', { automation_id: 3 })).proposed_changes.differences,
  ).toEqual(['change edge start (yes) → task delay: 1 → 5']);
  const keeping = (one) => ({ automation_id: 3, edges_json: [one], confirm: true });
  expect(
    (await tenant.fails('update_automation', keeping(edge('start', 'task')))).message,
  ).toContain('yes, no');
  await tenant.ok('update_automation', keeping(edge('start', 'task', 'no')));
  expect((await columns(3)).connections).toEqual({ start: { no: to('task') } });
});

test.each(['a task that repeats every week', 'задача щопонеділка'])(
  'find_tools leads from "%s" to an example that can be published',
  async (query) => {
    const agent = await tenant.connect({ SUPPA_TOOLSETS: 'daily' });
    const { description } = (await agent.ok('find_tools', { query })).find(
      ({ name }) => name === 'create_automation',
    );
    const [, nodes_json, edges_json] = /nodes_json=(.*), edges_json=(\[.*\])/.exec(description);
    const { id } = await agent.ok('create_automation', { name: 'Weekly', nodes_json, edges_json });
    expect(
      await agent.applied('publish_automation', { automation_id: id, confirm: true }),
    ).toMatchObject({ active: true });
  },
);

test('an edit is published in the same write, and its preview compares with what runs', async () => {
  const automation = 'Review big deals';
  const { nodes, running } = await tenant.ok('get_automation', { automation });
  const nodes_json = nodes.map(({ id }) => ({
    id,
    ...(id === 'check' && { parameters: { value: 250_000 } }),
  }));
  const args = { automation, nodes_json, publish: true };
  const { value, text } = await tenant.call('update_automation', args);
  expect(text).toContain(String(running.nodes[1].parameters.value));
  await tenant.ok('update_automation', { ...args, confirm: true, preview_id: value.preview_id });
  expect(tenant.writes()).toHaveLength(1);
  const stored = await tenant.row(TABLE, 1, { nodes: true, activeNodes: true, isActive: true });
  expect([stored.activeNodes, stored.isActive]).toEqual([stored.nodes, true]);
  expect(JSON.stringify(stored.activeNodes)).toContain('250000');
  const added = { automation, nodes_json: [...nodes_json, { id: 'new' }] };
  expect((await tenant.fails('update_automation', added)).message).toContain('has no type');
});
