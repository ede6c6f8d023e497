import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { changeIdIn, ids, refusedBy, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const denying = (names) => tenant.connect({ SUPPA_DENIED_ENTITIES: names });
const DEALS = { entity_name: 'Deals' };

test.each([
  ['search_records', { entity_name: 'Companies' }],
  ['search_records', { entity_name: 'COMPANIES', fields_json: ['id'] }],
  ['describe_entity', { entity_name: 'Companies' }],
  ['describe_entity', { ...DEALS, fields: 'company.name' }],
  ['search_records', { entity_name: 'CompaniesCustomFields', fields_json: ['id'] }],
  ['resolve_custom_fields', { entity_name: 'Companies', record_id: 1 }],
  ['search_records', { ...DEALS, fields_json: ['company.name'] }],
  ['search_records', { entity_name: 'DealsItems', fields_json: ['owner.company.name'] }],
  ['get_record', { ...DEALS, record_id: 1, fields_json: { company: { name: true } } }],
  ['search_records', { ...DEALS, filters_json: { field: 'company.city', value: 'Київ' } }],
  ['search_records', { ...DEALS, filters_json: { field: 'company.city', comparator: 'is null' } }],
  ['search_records', { ...DEALS, filters_json: { field: 'company', value: 'Acme' } }],
  [
    'search_records',
    {
      ...DEALS,
      filters_json: {
        operator: 'or',
        filters: [{ field: 'company.name', comparator: 'like', value: 'A%' }],
      },
    },
  ],
  ['search_records', { ...DEALS, order_by: 'company.name' }],
  ['aggregate_records', { ...DEALS, group_by: 'company.city' }],
  ['aggregate_records', { ...DEALS, group_by: 'company.city', metrics: 'sum:amount' }],
  ['aggregate_records', { ...DEALS, metrics: 'max:company.createdAt' }],
  ['copy_record', { entity_name: 'Companies', record_id: 1 }],
  ['create_record', { ...DEALS, fields_json: { title: 'x', company: 'Acme' } }],
])('with Companies denied, %s %j is refused', async (name, args) => {
  expect(await (await denying('companies')).fails(name, args)).toMatchObject(
    refusedBy('SUPPA_DENIED_ENTITIES'),
  );
  expect(tenant.requests.filter(({ path }) => /data\/companies/i.test(path))).toEqual([]);
  expect(tenant.writes()).toEqual([]);
});

test('our own projections shrink a denied relation to its id, which can still be used', async () => {
  await tenant.raw('data/Deals/update/1', { fields: { company: { id: 1 }, owner: { id: 1 } } });
  const agent = await denying('Companies, users');
  const { company, owner } = await tenant.row('Deals', 1, {
    company: { id: true },
    owner: { id: true },
  });
  const shrunk = { company: { id: company.id }, owner: { id: owner.id } };
  const pick = (row) => ({ company: row.company, owner: row.owner });
  expect(pick(await agent.ok('get_record', { ...DEALS, record_id: 1 }))).toEqual(shrunk);
  expect(pick(await agent.ok('copy_record', { ...DEALS, record_id: 1 }))).toEqual(shrunk);
  expect(
    pick(await agent.ok('create_record', { ...DEALS, fields_json: { title: 'x', ...shrunk } })),
  ).toEqual(shrunk);
  const preview = await agent.ok('update_record', {
    ...DEALS,
    record_id: 1,
    fields_json: { company: 2 },
  });
  expect([preview.current, preview.proposed_changes]).toEqual([
    { company: shrunk.company },
    { company: { id: 2 } },
  ]);
  const filters_json = { field: 'company', value: company.id };
  expect(ids(await agent.ok('search_records', { ...DEALS, filters_json, limit: 500 }))).toContain(
    1,
  );
  const name = (await tenant.row('Companies', company.id, { name: true })).name;
  expect(
    (await agent.call('aggregate_records', { ...DEALS, group_by: 'company' })).text,
  ).not.toContain(name);
  expect((await agent.ok('get_task', { task_id: 1 })).assignedTo).toEqual({
    id: expect.any(Number),
  });
});

test('the parts of a denied entity go with it, in lists too', async () => {
  const agent = await denying('Deals,Docs');
  for (const entity_name of ['DealsItems', 'dealscomments', 'Pages', 'PageBlocks']) {
    expect(await agent.fails('search_records', { entity_name })).toMatchObject(
      refusedBy('SUPPA_DENIED_ENTITIES'),
    );
  }
  expect(await agent.fails('get_comments', { ...DEALS, record_id: 1 })).toMatchObject(
    refusedBy('Deals'),
  );
  expect(await agent.fails('read_page', { page_id: 1 })).toMatchObject(refusedBy('Docs'));
  const names = (await agent.ok('list_entities')).map(({ name }) => name);
  expect(names).toContain('Tasks');
  expect((await agent.call('export_schema')).text).not.toContain('probability');
  expect(names.filter((name) => /^(Deals|Page|Docs)/.test(name))).toEqual([]);
});

test('a denied part is neither read nor copied through its owner', async () => {
  const agent = await denying('DealsItems');
  const deal = { ...DEALS, record_id: 1 };
  expect(
    await agent.fails('get_record', { ...deal, fields_json: ['items.createdAt'] }),
  ).toMatchObject(refusedBy('DealsItems'));
  expect(await agent.fails('copy_record', { ...deal, copy_relations: true })).toMatchObject(
    refusedBy('DealsItems'),
  );
  expect(tenant.writes()).toEqual([]);
});

test('a custom field leads nowhere that a plain one would not', async () => {
  const [id] = await tenant.insert('Companies', { name: 'New', city: 'Київ' });
  const record = { entity_name: 'Companies', record_id: id };
  await tenant.ok('add_custom_field', {
    entity_name: 'Companies',
    context_field: 'city',
    context_value: 'Київ',
    field_name: 'best',
    field_type: 'many-to-one',
    relation_entity: 'Deals',
  });
  await tenant.clock.sleep(120_000);
  await tenant.ok('update_record', {
    ...record,
    fields_json: { customFields: { best: 1 } },
    confirm: true,
  });
  const agent = await denying('Deals');
  expect(
    await agent.fails('get_record', { ...record, fields_json: ['customFields.best.title'] }),
  ).toMatchObject(refusedBy('Deals'));
  expect(
    await agent.fails('search_records', {
      entity_name: 'Companies',
      order_by: 'customFields.best.amount',
    }),
  ).toMatchObject(refusedBy('Deals'));
});

describe('files', () => {
  const folder = useFolders();
  async function attached(entity_name) {
    const path = join(folder(), 'note.txt');
    writeFileSync(path, 'secret');
    return (
      await tenant.ok('attach_file_to_record', {
        entity_name,
        record_id: 1,
        field_name: 'attachments',
        file_path: path,
      })
    ).id;
  }

  test.each([{ SUPPA_DENIED_ENTITIES: 'Deals' }, { SUPPA_ALLOWED_ENTITIES: 'Tasks' }])(
    'of a hidden record are out of reach under %j',
    async (setting) => {
      const [hidden, open] = [await attached('Deals'), await attached('Tasks')];
      await tenant.ok('delete_record', { ...DEALS, record_id: 1, confirm: true });
      const agent = await tenant.connect(setting);
      const refused = refusedBy(Object.keys(setting)[0]);
      expect(await agent.fails('download_file', { file_id: hidden, inline: true })).toMatchObject(
        refused,
      );
      expect(
        await agent.fails('download_files_zip', {
          file_ids: [open, hidden],
          output_path: folder(),
        }),
      ).toMatchObject(refused);
      expect(await agent.fails('search_records', { entity_name: 'Files' })).toMatchObject(refused);
      const theft = {
        entity_name: 'Tasks',
        record_id: 1,
        fields_json: { attachments: { add: [hidden] } },
      };
      expect(await agent.fails('update_record', { ...theft, confirm: true })).toMatchObject(
        refused,
      );
      expect((await agent.call('download_file', { file_id: open, inline: true })).text).toContain(
        'secret',
      );
    },
  );
});

test('an allowed entity keeps its enums, parts and comments, and nothing else', async () => {
  const agent = await tenant.connect({ SUPPA_ALLOWED_ENTITIES: 'deals' });
  const deal = await agent.ok('create_record', {
    ...DEALS,
    fields_json: { title: 'x', stage: 'won' },
  });
  expect(deal.stage.value).toBe('won');
  await agent.ok('add_comment', { ...DEALS, record_id: deal.id, content: 'Так' });
  expect(
    ids(
      await agent.ok('search_records', {
        ...DEALS,
        filters_json: { field: 'stage', value: 'won' },
      }),
    ),
  ).toContain(deal.id);
  expect((await agent.ok('list_entities')).map(({ name }) => name).sort()).toEqual([
    'Deals',
    'DealsComments',
    'DealsItems',
  ]);
  for (const entity_name of ['Tasks', 'Users', 'Enums']) {
    expect(await agent.fails('search_records', { entity_name })).toMatchObject(
      refusedBy('SUPPA_ALLOWED_ENTITIES'),
    );
  }
  expect(
    (await agent.fails('search_records', { ...DEALS, fields_json: ['ownr.fullName'] })).code,
  ).toBe('unknown_field');
});

test('the journal shows nothing of a hidden entity', async () => {
  const { notes } = await tenant.call('create_record', {
    ...DEALS,
    fields_json: { title: 'Secret' },
  });
  const agent = await denying('Deals');
  expect(await agent.ok('list_changes')).toEqual([]);
  expect(await agent.fails('undo', { change_id: changeIdIn(notes) })).toMatchObject(
    refusedBy('Deals'),
  );
});

test.each([{ SUPPA_ALLOWED_ENTITIES: 'Tasks' }, { SUPPA_DENIED_ENTITIES: 'Users' }])(
  'the everyday task tools work under %j, and name nobody else',
  async (setting) => {
    const agent = await tenant.connect(setting);
    const { fullName } = await tenant.row('Users', 2, { fullName: true });
    for (const [name, args] of [
      ['get_me', {}],
      ['my_work', {}],
      ['search_tasks', { my: true, active: true }],
      ['list_workflows', {}],
      ['list_task_types', {}],
      ['create_task', { title: 'x', assignee: 'me' }],
      ['add_comment', { task_id: 1, content: 'x', mention_ids: '2' }],
      ['move_task', { task_id: 1, stage: 'Review', confirm: true }],
      ['close_task', { task_id: 1, confirm: true }],
      ['undo', { confirm: true }],
      ['export_schema', {}],
    ])
      expect(JSON.stringify(await agent.ok(name, args))).not.toContain(fullName);
    expect((await agent.fails('search_users', { name: 'a' })).code).toBe('refused_by_policy');
  },
);

test('stages can be read for the tasks, but not written, and denying them wins', async () => {
  const allowed = { SUPPA_ALLOWED_ENTITIES: 'Tasks' };
  const stage = { entity_name: 'StageWorkflows', record_id: 3 };
  expect(await (await tenant.connect(allowed)).fails('delete_record', stage)).toMatchObject(
    refusedBy('can only be read'),
  );
  const agent = await tenant.connect({ ...allowed, SUPPA_DENIED_ENTITIES: 'StageWorkflows' });
  expect(await agent.fails('get_record', stage)).toMatchObject(refusedBy('SUPPA_DENIED_ENTITIES'));
});

test('an entity can be made while the users are hidden', async () => {
  await (await denying('Users')).ok('create_entity', { name: 'Samples', title: 'Samples' });
});

test("an automation's run does not show the records that it copied", async () => {
  const agent = await denying('Deals');
  const runs = { entity_name: 'AutomationWorkflowExecuteData' };
  const { text, notes } = await agent.call('get_automation_run', { run_id: 2 });
  expect(text).not.toContain('150000');
  expect(notes).toContain('SUPPA_DENIED_ENTITIES');
  expect(await agent.ok('get_record', { ...runs, record_id: 2 })).not.toHaveProperty(
    'executionState',
  );
  for (const args of [
    { fields_json: ['executionState'] },
    { filters_json: { field: 'executionState.amount', value: 150_000 } },
    { order_by: 'executionState' },
  ])
    expect(await agent.fails('search_records', { ...runs, ...args })).toMatchObject(
      refusedBy('SUPPA_DENIED_ENTITIES'),
    );
});
