import { beforeEach, describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { CATALOG } from '../../src/domain/catalog.js';
import { useTenant } from '../support/harness.js';
import { useFolders } from '../support/programs.js';
import { prepareSample, SAMPLE_CALLS, useSamples } from '../support/sample-calls.js';
import { setValues } from '../support/tenant-dump.js';

useSamples();
const tenant = useTenant({ rows: 12, directReads: true });
const folder = useFolders();
const SECRET = 'Zq7secret';
const HIDDEN = 'Companies.email,Deals.notes,Tasks.resultText,Users.position';
const hiding = (SUPPA_DENIED_FIELDS = HIDDEN) => tenant.connect({ SUPPA_DENIED_FIELDS });

beforeEach(async () => {
  for (const [entity, field] of HIDDEN.split(',').map((name) => name.split('.')))
    for (const id of [1, 2])
      await setValues(tenant, entity, id, { [field]: `${SECRET}${id}@example.com` });
});

test.each(CATALOG.filter(({ effect }) => effect !== 'local').map(({ name, gate }) => [name, gate]))(
  '%s shows and sends no hidden value',
  async (name, gate) => {
    const [args, agent] = [
      { ...SAMPLE_CALLS[name], ...(await prepareSample(tenant, name)) },
      await hiding(),
    ];
    const answers = [
      await agent.call(name, args),
      ...(gate ? [await agent.call(name, { ...args, confirm: true })] : []),
    ];
    const saved = answers.flatMap(({ value }) =>
      /\.(csv|jsonl?)$/.test(value?.path) ? readFileSync(value.path, 'utf8') : [],
    );
    expect(JSON.stringify([answers, saved, tenant.writes()])).not.toContain(SECRET);
    expect(answers.filter(({ value }) => value?.error?.code === 'internal')).toEqual([]);
  },
);

const DEALS = { entity_name: 'Deals' };

test.each([
  ['search_records', { ...DEALS, fields_json: ['notes'] }],
  ['search_records', { ...DEALS, fields_json: ['company.email'] }],
  [
    'search_records',
    { ...DEALS, filters_json: [{ field: 'company.email', comparator: 'like', value: 'Z%' }] },
  ],
  ['search_records', { ...DEALS, order_by: 'notes:asc' }],
  ['aggregate_records', { ...DEALS, group_by: 'company.email' }],
  ['update_record', { ...DEALS, record_id: 1, fields_json: { notes: 'x' }, confirm: true }],
  ['create_record', { entity_name: 'Companies', fields_json: { name: 'A', email: 'x' } }],
  ['query', { sql: 'select email from Companies' }],
  ['convert_field', { entity_name: 'Companies', field_name: 'email', field_type: 'enum' }],
  [
    'update_field',
    { entity_name: 'Companies', field_name: 'email', new_name: 'open', confirm: true },
  ],
  [
    'update_record',
    { entity_name: 'Fields', record_id: 1, fields_json: { name: 'open' }, confirm: true },
  ],
])('%s is refused for %j', async (name, args) => {
  expect(JSON.stringify(await (await hiding()).fails(name, args))).not.toContain(SECRET);
  expect(tenant.writes()).toEqual([]);
});

test('a search does not match it, even where the tenant would', async () => {
  const search = async (agent) =>
    (await agent.ok('search', { query: SECRET, entity_names: 'Companies' })).results.length;
  for (const field_name of ['name', 'taxId', 'email', 'city'])
    await tenant.applied('update_field', {
      entity_name: 'Companies',
      field_name,
      options_json: { searchable: true },
      confirm: true,
    });
  expect([await search(tenant), await search(await hiding())]).toEqual([2, 0]);
});

test('what was kept before the setting shows nothing of it', async () => {
  await tenant.ok('create_backup');
  const change = {
    entity_name: 'Companies',
    record_id: 1,
    fields_json: { email: 'new@example.com' },
  };
  const { preview_id } = await tenant.ok('update_record', change);
  await tenant.applied('update_record', { ...change, preview_id, confirm: true });
  const agent = await hiding();
  const answers = [
    await agent.call('get_preview', { preview_id }),
    await agent.call('list_changes'),
    await agent.call('compare_backup', { backup: 'latest' }),
    await agent.call('record_history', { entity_name: 'Companies', record_id: 1 }),
    await agent.call('query', { sql: 'select * from Companies', backup: 'latest' }),
  ];
  expect(answers.filter(({ isError }) => isError)).toEqual([]);
  expect(JSON.stringify(answers)).not.toMatch(/Zq7|email/);
  expect((await agent.fails('undo')).code).toBe('refused_by_policy');
});

test('neither a rename since a backup nor the copy that a conversion leaves shows it', async () => {
  const CITY = { entity_name: 'Companies', field_name: 'city', confirm: true };
  await setValues(tenant, 'Companies', 1, { city: SECRET });
  const { id: backup } = await tenant.ok('create_backup', { entity_names: 'Companies' });
  await tenant.applied('update_field', { ...CITY, new_name: 'town' });
  await tenant.applied('convert_field', { ...CITY, field_name: 'town', field_type: 'enum' });
  const agent = await hiding('Companies.town,Companies.email');
  for (const args of [{}, { backup }])
    expect(
      JSON.stringify(await agent.ok('query', { sql: 'select * from Companies', ...args })),
    ).not.toContain(SECRET);
  expect((await agent.fails('undo')).code).toBe('refused_by_policy');
});

describe('a hidden field that is', () => {
  test('a title does not show through a relation', async () => {
    const agent = await hiding('companies.NAME');
    expect((await agent.call('search_records', DEALS)).text).not.toContain('"name"');
  });

  test('for files hides them', async () => {
    const agent = await hiding('Deals.attachments');
    expect((await agent.fails('read_file', { file_id: 3 })).code).toBe('refused_by_policy');
    expect(await agent.ok('read_file', { file_id: 2 })).toContain('Brief');
  });

  test('custom is hidden by its name', async () => {
    const [entity_name, field_name] = ['Companies', 'district'];
    const agent = await hiding(`${entity_name}.${field_name}`);
    const listed = async (caller) =>
      JSON.stringify(await caller.ok('resolve_custom_fields', { entity_name }));
    expect(await listed(tenant)).toContain(`"${field_name}"`);
    expect(await listed(agent)).not.toContain(`"${field_name}"`);
    const asked = { entity_name, fields_json: [`customFields.${field_name}`] };
    expect((await agent.fails('search_records', asked)).code).toBe('refused_by_policy');
  });

  test('in a template is an error', async () => {
    const args = { ...SAMPLE_CALLS.fill_template, output_path: folder() };
    expect(
      (await (await hiding('Companies.taxId')).fails('fill_template', args)).message,
    ).toContain('SUPPA_DENIED_FIELDS');
  });

  test.each(['Companies.emial', 'Company.email'])('misspelt, as %s, is an error', async (name) => {
    expect(await (await hiding(name)).fails('search_tasks')).toMatchObject({
      code: 'invalid_setting',
      message: expect.stringMatching(/"(email|Companies)"/),
    });
  });
});
