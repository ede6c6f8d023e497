import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { ids, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const newFolder = useFolders();
const TASK = { entity_name: 'Tasks', record_id: 900 };
const FAIR = { entity_name: 'Tasks', context_field: 'project', context_value: 2556 };
const write = (customFields) =>
  tenant.call('update_record', { ...TASK, fields_json: { customFields }, confirm: true });
const budget = async () =>
  (
    await tenant.ok('get_record', {
      ...TASK,
      fields_json: '{"id": true, "customFields": {"budget": true}}',
    })
  ).customFields?.budget;
const offered = async (args) =>
  (await tenant.ok('resolve_custom_fields', args)).map(({ name }) => name);

test('with the feature off, the error says how to turn it on', async () => {
  expect((await write({ budget: 1 })).value.error.next).toContain('update_entity_options');
});

describe('after the four-line example', () => {
  beforeEach(async () => {
    await tenant.ok('update_entity_options', {
      entity_name: 'Tasks',
      options_json: '{"customFields": true}',
      confirm: true,
    });
    await tenant.ok('add_custom_field', { ...FAIR, field_name: 'budget', field_type: 'numeric' });
    await tenant.ok('update_record', {
      ...TASK,
      fields_json: '{"customFields": {"budget": 600}}',
      confirm: true,
    });
  });

  test('the value is there, while the schema still lags', async () => {
    const described = async () =>
      JSON.stringify(
        await tenant.ok('describe_entity', { entity_name: 'TasksCustomFields', refresh: true }),
      );
    expect([await budget(), await described()]).toEqual([
      600,
      expect.not.stringContaining('budget'),
    ]);
    expect(await tenant.ok('resolve_custom_fields', TASK)).toMatchObject([
      { name: 'budget', value: 600, required: false },
    ]);
    tenant.clock.advance(60_000);
    expect(await described()).toContain('budget');
  });

  test('values are read by their types, previewed, and found by a filter', async () => {
    await tenant.ok('add_custom_field', {
      ...FAIR,
      context_value: 'trade fair',
      field_name: 'stage',
      field_type: 'enum',
    });
    await tenant.ok('add_enum_values', {
      values: 'high:High,low:Low',
      entity_name: 'TasksCustomFields',
      field_name: 'stage',
    });
    expect(
      await tenant.ok('update_record', {
        ...TASK,
        fields_json: { customFields: { budget: '7.5' } },
      }),
    ).toMatchObject({
      current: { customFields: { budget: 600 } },
      proposed_changes: { customFields: { budget: 7.5 } },
    });
    expect((await write({ stage: 'High' })).value.customFields.stage.value).toBe('high');
    expect((await write({ budgt: 1 })).text).toContain('nearest is \\"budget');
    expect(
      ids(
        await tenant.ok('search_tasks', {
          filters_json: { field: 'customFields.budget', comparator: '>', value: 500 },
        }),
      ),
    ).toEqual([900]);
  });

  test('a field is linked into another context, required there, and unlinked', async () => {
    const other = { ...FAIR, context_value: 1 };
    const create = (customFields) =>
      tenant.call('create_task', { title: 'x', project_id: 1, fields_json: { customFields } });
    await tenant.ok('link_custom_field', {
      ...other,
      field_name: 'budget',
      required: true,
      confirm: true,
    });
    expect([
      (await create({ budget: null })).isError,
      (await create({ budget: 5 })).isError,
      (await create(undefined)).isError,
    ]).toEqual([true, false, false]);
    await tenant.ok('link_custom_field', {
      ...other,
      field_name: 'budget',
      unlink: true,
      confirm: true,
    });
    expect([await offered(other), await offered(FAIR)]).toEqual([[], ['budget']]);
  });

  test('a removed field keeps its name and its values', async () => {
    await tenant.ok('remove_custom_field', {
      entity_name: 'Tasks',
      field_names: 'budget',
      confirm: true,
    });
    expect(
      (
        await tenant.fails('add_custom_field', {
          ...FAIR,
          field_name: 'budget',
          field_type: 'text',
        })
      ).message,
    ).toContain('reserved');
    await tenant.ok('restore_custom_field', {
      entity_name: 'Tasks',
      field_name: 'budget',
      confirm: true,
    });
    expect(await budget()).toBe(600);
  });

  test.each([
    [
      {
        fields_json: [
          { name: 'a', type: 'text' },
          { name: 'budget', type: 'text' },
        ],
      },
      /already exists/,
    ],
    [{ fields_json: [{ name: 'a', type: 'text', required: true }] }, /per context/],
    [
      { fields_json: [{ name: 'a', type: 'text' }], context_field: null, context_value: null },
      /belongs to a set/,
    ],
    [{ fields_json: [{ name: 'a', type: 'text' }], context_value: 9999 }, /no record 9999/],
  ])('the batch %j creates nothing', async (args, message) => {
    expect((await tenant.fails('add_custom_fields_batch', { ...FAIR, ...args })).message).toMatch(
      message,
    );
    expect(await offered({ entity_name: 'Tasks' })).toEqual(['budget']);
  });

  test('restore_record brings the values row back, so the next write makes no second one', async () => {
    await tenant.ok('delete_record', { ...TASK, confirm: true });
    expect(
      (await tenant.ok('restore_record', TASK)).proposed_changes.sample_restored[1].entity,
    ).toBe('TasksCustomFields');
    await tenant.ok('restore_record', { ...TASK, confirm: true });
    await write({ budget: 700 });
    expect(await tenant.rows('TasksCustomFields', { budget: true })).toEqual([
      { id: 1, budget: 700 },
    ]);
  });
});

test("restore_record spares a tenant's own entity of that name", async () => {
  await tenant.ok('create_entity', { name: 'TasksCustomFields', title: 'Ours' });
  await tenant.ok('restore_record', { entity_name: 'Tasks', record_id: 15, confirm: true });
  expect(tenant.writes().filter(({ path }) => path.includes('data/TasksCustomFields'))).toEqual([]);
});

const DECLARATION = `version: 1
entities:
  - name: Deals
    customFields:
      - name: level
        type: enum
        values: [1, 2]
        contexts:
          - { field: code, value: 007, required: true }
          - { field: owner, title: Taras Shevchuk }
`;

test('a declaration is applied once, keeps 007, and never deletes', async () => {
  const file_path = join(newFolder(), 'fields.yaml');
  writeFileSync(file_path, Buffer.from(`\uFEFF${DECLARATION.replaceAll('\n', '\r\n')}`, 'utf16le'));
  expect(
    (await tenant.ok('apply_custom_fields', { file_path })).proposed_changes.apply,
  ).toHaveLength(4);
  expect(tenant.writes()).toEqual([]);
  await tenant.ok('apply_custom_fields', { file_path, dry_run: false });
  const [{ sets }] = await tenant.ok('resolve_custom_fields', { entity_name: 'Deals' });
  expect(sets).toMatchObject([
    { value: '007', required: true },
    { field: 'owner', value: '2', required: false },
  ]);
  tenant.requests.length = 0;
  for (const content of [
    DECLARATION,
    DECLARATION.replace('title: Taras Shevchuk', 'value: 2'),
    DECLARATION.replace(/.*owner.*/, ''),
  ]) {
    expect(await tenant.ok('apply_custom_fields', { content, dry_run: false })).toEqual({
      applied: [],
      left_alone: [],
    });
  }
  expect(tenant.writes()).toEqual([]);
});

test.each([
  ['type: enum', 'type: enun', /line 6, column 15: entities\[0\]\.customFields\[0\]\.type.*"enum"/],
  ['values:', 'valeus:', /line 7.*valeus/],
  ['[1, 2]', '[1, 2', /line 8/],
  ['version: 1', 'version: 3', /line 1.*must be 1 or 2/],
])('with %j as %j, the error points to the place', async (from, to, message) => {
  expect(
    (await tenant.fails('apply_custom_fields', { content: DECLARATION.replace(from, to) })).message,
  ).toMatch(message);
  expect(tenant.requests).toEqual([]);
});
