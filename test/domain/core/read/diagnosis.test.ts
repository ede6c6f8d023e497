import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant();

test.each([
  [{ fields_json: ['stag.status.valeu'] }, 'stag.status.valeu', 'stage.status.value'],
  [
    { fields_json: { stage: { status: { valeu: true } } } },
    'stage.status.valeu',
    'stage.status.value',
  ],
  [
    { filters_json: { operator: 'or', filters: [{ field: 'project.titel', value: 'x' }] } },
    'project.titel',
    'project.title',
  ],
  [{ order_by: 'Deadline:asc' }, 'Deadline', 'deadline'],
  [{ fields_json: ['title.en'] }, 'title.en', 'title'],
])('%j names the path and the nearest real one', async (args, path, nearest) => {
  const call = { entity_name: 'Tasks', ...args };
  expect(await tenant.ok('validate_select', call)).toMatchObject({
    passed: false,
    problems: [{ path, nearest }],
  });
  expect(tenant.requests.filter(({ method }) => method === 'POST')).toEqual([]);
  for (const error of [
    await tenant.fails('search_records', call),
    await tenant.fails('search_tasks', args),
  ]) {
    expect(error.code).toBe('unknown_field');
    expect(error.message).toMatch(new RegExp(`"${path}".*"${nearest}"`));
  }
});

test('a valid selection passes, paths into json included', async () => {
  const fields_json = ['owner.roles.name', 'stage.value', 'meta.anything'];
  expect(await tenant.ok('validate_select', { entity_name: 'Deals', fields_json })).toEqual({
    passed: true,
    problems: [],
  });
});

test.each(['search_records', 'describe_entity', 'validate_select', 'list_tabular_parts'])(
  '%s names the nearest entity',
  async (name) => {
    expect(await tenant.fails(name, { entity_name: 'deal' })).toMatchObject({
      code: 'unknown_entity',
      message: expect.stringContaining('"Deals"'),
    });
  },
);

test('an empty search names the filter that removes the rows', async () => {
  const filters_json = [
    { field: 'id', comparator: '<=', value: 5 },
    { field: 'code', value: 'none' },
  ];
  expect(await tenant.call('search_records', { entity_name: 'Deals', filters_json })).toMatchObject(
    {
      value: [],
      notes: expect.stringMatching(/^No rows match. Without code = "none", 5 would match.$/),
    },
  );
});

test('an empty search says when the rows are soft-deleted', async () => {
  const { notes } = await tenant.call('search_tasks', { search: 'Old sitemap draft' });
  expect(notes).toMatch(/1 soft-deleted.*deleted_scope=deleted/);
});

test('an integrator key is told what it cannot see, and still reads other entities', async () => {
  const agent = await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.integratorKey });
  for (const name of ['search_tasks', 'count_tasks', 'list_workflows']) {
    expect((await agent.call(name)).notes).toContain('integrator key');
  }
  expect((await agent.fails('get_task', { task_id: 1 })).next).toContain('integrator key');
  expect((await agent.fails('get_me')).message).toContain('integrator key');
  expect(await agent.ok('search_records', { entity_name: 'Deals', limit: 2 })).toHaveLength(2);
});

test('a missing record is a failure, and a deleted one says so', async () => {
  expect(await tenant.fails('get_record', { entity_name: 'Deals', record_id: 9999 })).toMatchObject(
    { code: 'not_found' },
  );
  expect(await tenant.fails('get_task', { task_id: 15 })).toMatchObject({
    message: 'Tasks 15 is soft-deleted.',
    next: expect.stringContaining('restore_record'),
  });
});

test('an id that brings no row is named', async () => {
  expect((await tenant.call('search_tasks', { task_ids: '1,9999' })).notes).toContain('9999');
});
