import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from '@jest/globals';
import { strFromU8, unzipSync } from 'fflate';
import { credentialFile } from '../../../../src/adapters/driven/home-files/credential-file.js';
import { useFaultProxy } from '../../../support/fault-proxy.js';
import { isWrite, useTenant } from '../../../support/harness.js';
import { bin, run, useFolders } from '../../../support/programs.js';

const [staging, production] = [
  useTenant({ rows: 3, directReads: true }),
  useTenant({ rows: 3, directReads: true }),
];
const proxy = useFaultProxy(production);
const newFolder = useFolders();
const LIBRARY = readFileSync('test/stored/schema-v1.yaml', 'utf8');
let folder, source;

beforeEach(async () => {
  folder = newFolder();
  source = join(folder, 'schema.json');
  await staging.applied('apply_schema', { content: LIBRARY, dry_run: false });
  await staging.ok('export_schema', { output_path: source });
});
const apply = (args = {}, agent = production) =>
  agent.insist('apply_schema', { source, dry_run: false, ...args });

test('version 1 of the format opens whole', async () => {
  expect(
    (
      await staging.ok('diff_schemas', {
        source: join(process.cwd(), 'test/stored/schema-v1.yaml'),
        entity_names: 'Authors,Books,Tasks',
      })
    ).changes,
  ).toEqual([]);
});

test('an export applied elsewhere diffs empty, exports the same bytes, and a second run writes nothing', async () => {
  expect((await apply()).value.left_alone).toEqual([]);
  expect(await production.ok('diff_schemas', { source })).toMatchObject({
    identical: true,
    changes: [],
  });
  const { path } = await production.ok('export_schema', {
    output_path: join(folder, 'again.json'),
  });
  expect(readFileSync(path, 'utf8')).toBe(readFileSync(source, 'utf8'));
  expect(readFileSync(path, 'utf8')).not.toMatch(/"(id|fieldId)": [1-9]|2556/);
  production.requests.length = 0;
  await apply();
  expect(production.writes()).toEqual([]);
});

test('whichever write fails, running it again finishes the job', async () => {
  await apply();
  const total = production.writes().length;
  for (let failing = 0; failing < total; failing += 1) {
    production.sandbox.reset();
    let seen = 0;
    const fault = async ({ path, forward }) =>
      isWrite({ method: 'POST', path }) && seen++ === failing ? { status: 403 } : forward();
    const own = await proxy.connect();
    proxy.clear();
    proxy.on(/builder|insert|update|add|bulk/, fault);
    expect((await apply({}, own)).isError).toBe(true);
    await apply();
    expect([failing, (await production.ok('diff_schemas', { source })).changes]).toEqual([
      failing,
      [],
    ]);
  }
});

test('risky changes and removals are reported and left alone, and the rest is applied', async () => {
  const content = `{version: 1, entities: [{name: Companies, titleField: name, options: [customFields], fields: [
    {name: name, type: text, required: true, maxLength: 10, title: Фірма}, {name: city, type: integer},
    {name: code, type: text, required: true}, {name: shape, type: geometry}, {name: boss, type: relation, target: Nobody}]}]}`;
  const { applied, left_alone } = await production.applied('apply_schema', {
    content,
    dry_run: false,
  });
  expect(applied).toEqual([expect.stringContaining('Companies.name title')]);
  expect(left_alone.join('\n')).toMatch(
    /maxLength.*risky[^]*city type.*risky[^]*code.*risky[^]*geometry is unknown[^]*no entity Nobody[^]*remove field Companies.email/,
  );
  const { fields } = await production.raw('schema/Companies');
  expect(fields.find(({ name }) => name === 'name')).toMatchObject({
    maxLength: 120,
    title: { uk: 'Фірма' },
  });
});

test('the command compares two tenants, and --check exits 1 until they agree', async () => {
  for (const { sandbox } of [staging, production])
    await credentialFile(folder).write(sandbox.url, { accessToken: sandbox.token });
  const suppa = (...args) =>
    run(
      bin('suppa'),
      [...args, '--tenant', production.sandbox.url, '--source', staging.sandbox.url],
      { env: { SUPPA_MCP_HOME: folder }, cwd: folder },
    );
  const before = await suppa('diff-schemas', '--check');
  expect([before.code, before.json().changes[0]]).toEqual([
    1,
    { op: 'add', about: 'entity', entity: 'Authors', safety: 'compatible' },
  ]);
  expect((await suppa('apply-schema', '--no-dry-run')).code).toBe(0);
  expect((await suppa('diff-schemas', '--check')).code).toBe(0);
});

test('a report is Markdown or a spreadsheet, in which a title stays text', async () => {
  const target = join(folder, 'other.yaml');
  writeFileSync(
    target,
    (await staging.ok('export_schema', { format: 'yaml' })).replace('value: prose', 'value: =1|2'),
  );
  expect(await staging.ok('diff_schemas', { source, target, format: 'markdown' })).toMatch(
    /\| remove \| enum value \| Books \| genre \| \\?=1\\\|2 \|.*risky/,
  );
  const { path } = await staging.ok('diff_schemas', {
    source,
    target,
    output_path: join(folder, 'diff.xlsx'),
  });
  const parts = unzipSync(readFileSync(path));
  const sheet = strFromU8(parts['xl/worksheets/sheet1.xml']);
  expect(sheet).toContain('=1|2');
  expect(sheet).not.toContain('<f>');
});

test('a diagram shows relations and tabular parts', async () => {
  expect(await staging.ok('export_schema', { entity_names: 'Books', format: 'mermaid' })).toMatch(
    /^erDiagram[^]*"Books" \|\|--o\{ "BookChapters"[^]*"Books" \}o--\|\| "Authors" : "author"/,
  );
});

const applyText = (entities, agent = production) =>
  agent.applied('apply_schema', {
    content: `{version: 1, entities: [${entities}]}`,
    dry_run: false,
  });
const inContexts = (...contexts) =>
  `{name: Tasks, system: true, customFields: [{name: cost, type: text, contexts: [${contexts}]}]}`;
const setsOf = async (entity_name) =>
  (await production.ok('resolve_custom_fields', { entity_name })).flatMap(({ sets }) =>
    sets.map(({ value }) => value),
  );

test('a context may be on a relation or an enum value that the same run adds', async () => {
  const cars = `{name: Cars, fields: [{name: driver, type: relation, target: Users}, {name: fuel, type: enum, values: [2, diesel]}],
    customFields: [{name: cost, type: text, contexts: [{field: driver, title: Taras Shevchuk}, {field: fuel, value: diesel}]}]}`;
  expect((await applyText(cars)).left_alone).toEqual([]);
  const fields_json = { fuel: 'diesel' };
  const { id, fuel } = await production.ok('create_record', { entity_name: 'Cars', fields_json });
  expect(await setsOf('Cars')).toEqual(['2', String(fuel.id)]);
  expect(
    await production.ok('resolve_custom_fields', { entity_name: 'Cars', record_id: id }),
  ).toMatchObject([{ name: 'cost' }]);
  expect(await applyText(cars)).toEqual({ applied: [], left_alone: [] });
  const context = { context_field: 'fuel', context_value: '2' };
  await production.ok('link_custom_field', {
    entity_name: 'Cars',
    field_name: 'cost',
    ...context,
    confirm: true,
  });
  expect((await setsOf('Cars')).at(-1)).toBe(String(fuel.id - 1));
});

test('two records of one title are two contexts', async () => {
  const { id } = await production.ok('create_record', {
    entity_name: 'Projects',
    fields_json: { title: 'Trade fair' },
  });
  const both = inContexts('{field: project, value: 2556}', `{field: project, value: ${id}}`);
  await applyText(both);
  expect(await setsOf('Tasks')).toEqual(['2556', String(id)]);
  expect(await applyText(both)).toEqual({ applied: [], left_alone: [] });
});

test('the title of a context is neither an id nor a part of a title', async () => {
  const { id } = await production.ok('create_record', {
    entity_name: 'Projects',
    fields_json: { title: '2556' },
  });
  const { left_alone } = await applyText(
    inContexts(
      '{field: project, title: 2556}',
      '{field: project, title: Trade}',
      '{field: projct, value: 1}',
    ),
  );
  expect(await setsOf('Tasks')).toEqual([String(id)]);
  expect(left_alone).toEqual([
    expect.stringContaining('no record with the title "Trade"'),
    expect.stringMatching(/projct.*"project"/),
  ]);
});

test('a default keeps its JSON types, and that of a text stays as typed', async () => {
  await applyText(`{name: Cars, fields: [{name: code, type: text, default: 007},
    {name: extra, type: json, default: {ok: true, value: 1}}]}`);
  const { entities } = await production.ok('export_schema', { entity_names: 'Cars' });
  expect(entities[0].fields.map((field) => field.default)).toEqual(['007', { ok: true, value: 1 }]);
});

test.each([
  ['options: [coments]', /column 48: entities\[0\]\.options\[0\].*"comments"/],
  ['fields: [{name: a, type: text, options: {serchable: true}}]', /serchable.*"searchable"/],
  [
    'fields: [{name: a, type: enum, values: [x], default: y}]',
    /"y", which is not among its values/,
  ],
  ['fields: [{name: a, type: relation, target: Users, default: {id: 1}}]', /not an id/],
  ['fields: [{name: a, type: text}, {name: b, type: text, renamedFrom: a}]', /uses for a field/],
])('%s, which no run could make true, is refused', async (part, message) => {
  const content = `{version: 1, entities: [{name: Cars, ${part}}]}`;
  expect((await production.fails('apply_schema', { content })).message).toMatch(message);
});

test('a name that is taken or names nothing is left alone, and the rest is applied', async () => {
  const entities = `{name: Cars, titleField: plat, fields: [{name: id, type: integer}, {name: plate, type: text}]},
    {name: Tasks, system: true, fields: [{name: title, type: text}, {name: note, type: text}]}, {name: deals}`;
  const left_alone = [
    expect.stringMatching(/Cars titleField.*no such field/),
    expect.stringMatching(/Cars.id .*uses that name/),
    expect.stringMatching(/Tasks.title .*uses that name/),
    expect.stringMatching(/deals .*cannot be made/),
  ];
  expect(await applyText(entities)).toEqual({
    applied: ['add entity Cars', 'add field Cars.plate (text)', 'add field Tasks.note (text)'],
    left_alone,
  });
  expect(await applyText(entities)).toEqual({ applied: [], left_alone });
});

test.each([
  ['["09:00", "10:30", "a:b"]', ['09:00', '10:30', 'a:b']],
  ['"09:00,10:30,a:B"', ['09:00', '10:30', 'a']],
])('a colon does not cut the values %s', async (values, stored) => {
  await applyText(`{name: Slots, fields: [{name: at, type: enum, values: ${values}}]}`);
  const field = { entity_name: 'Slots', field_name: 'at' };
  await production.ok('add_enum_values', { ...field, values: '9:15 AM' });
  await production.ok('add_enum_values', { ...field, values: ['re:do, again'] });
  const { entities } = await production.ok('export_schema', { entity_names: 'Slots' });
  expect(entities[0].fields[0].values.map(({ value }) => value).sort()).toEqual(
    [...stored, '9:15 AM', 're:do, again'].sort(),
  );
});

test('an export that is cut says how to get the whole', async () => {
  const agent = await staging.connect({ SUPPA_MAX_RESULT_CHARS: '2000' });
  expect((await agent.call('export_schema', { format: 'typescript' })).notes).toMatch(
    /cut at character \d+ of \d+.*output_path/,
  );
});
