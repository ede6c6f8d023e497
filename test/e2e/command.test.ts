import { expect, test } from '@jest/globals';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { CATALOG } from '../../src/domain/catalog.js';
import { suppaCommand } from '../support/command.js';
import { useTenant } from '../support/harness.js';
import { bin, run, start, useFolders } from '../support/programs.js';

const tenant = useTenant({ rows: 650 });
const newFolder = useFolders();
const cwd = newFolder();
const argvOf = (line) => (Array.isArray(line) ? line : line.split(' '));
const placeOf = ({ env = {}, input = '' } = {}) => ({
  env: { ...tenant.variables(), ...env },
  cwd,
  input,
});
const suppa = (line, how) => suppaCommand(argvOf(line), placeOf(how));
/** A real process, for the bundle, oclif's own work, and paths that start at the working folder. */
const built = (line, how) => run(bin('suppa'), argvOf(line), placeOf(how));

test('the answer goes to stdout and the notes to stderr, with flags in either spelling', async () => {
  for (const flag of ['--entity-name Tasks', '--entity_name=Tasks']) {
    const result = await suppa(`search-records ${flag} --limit 5`);
    expect(result.json()).toHaveLength(5);
    expect(result).toMatchObject({
      code: 0,
      stderr: 'More rows remain: continue with offset=5.\n',
    });
  }
});

test('--all pages to the end, with no cap unless SUPPA_MAX_RECORDS is set', async () => {
  const line = 'search-records --entity-name Deals --all';
  expect((await suppa(line, { env: { SUPPA_MAX_RESULT_CHARS: '1000' } })).json()).toHaveLength(650);
  expect((await suppa(line, { env: { SUPPA_MAX_RECORDS: '7' } })).json()).toHaveLength(7);
});

test('a preview exits 1, and --confirm or --yes applies', async () => {
  const preview = await built('update-task --task-id 1 --title 007');
  expect([preview.code, preview.json().confirmation_required, tenant.writes()]).toEqual([
    1,
    true,
    [],
  ]);
  const applied = await suppa('update-task --task-id 1 --title 007 --yes');
  expect([applied.code, applied.json().title]).toEqual([0, '007']);
});

test.each([
  ['update-task --task-id 1 --title --confirm', /--title needs a value/],
  ['update-task --task-id 1 --confirm --title --confrim', /--title needs a value/],
  ['delete-task --task-id 1 --confirm=false', /takes no value/],
  ['delete-task --task-id 1 --confirm false', /belongs to no flag/],
  ['get-task --taskid 1', /nearest is --task-id/],
  ['get-task --task-id 0x10', /whole number/],
  ['get-task --task-id 1 --task_id 2', /--task-id is given twice/],
  ['get-task', /task_id is required/],
  ['get-task -f nowhere.json', /cannot be read/],
  ['get-me --format xml', /json, table, csv/],
  ['get-me --tenant http://127.0.0.1:9', /no token/],
  ['get-task 1 -f a.json --args {}', /--args and --args-file are both given/],
  ['sandbox --rows 1e3', /integer/],
])('`%s` exits 2 with nothing sent', async (line, cause) => {
  const result = await suppa(line);
  expect(result.error().message).toMatch(cause);
  expect([result.code, result.stdout, tenant.requests]).toEqual([2, '', []]);
});

test.each(['get-task --task-id 9999', 'validate-select --entity-name Deals --order-by nope'])(
  '`%s` exits 1',
  async (line) => {
    expect((await suppa(line)).code).toBe(1);
  },
);

test.each([
  ['Notepad', 'utf8'],
  ['PowerShell', 'utf16le'],
])('an arguments file saved by %s works, from a path or from stdin', async (_name, encoding) => {
  const title = 'Звіт "за" січень';
  const bytes = Buffer.from(`\uFEFF${JSON.stringify({ title, priority: 'low' })}\r\n`, encoding);
  writeFileSync(join(cwd, 'args.json'), bytes);
  expect(
    (await suppa(['create-task', '-f', join(cwd, 'args.json'), '--priority', 'high'])).json(),
  ).toMatchObject({
    title,
    priority: { value: 'high' },
  });
  expect((await suppa('create-task --args-stdin', { input: bytes })).json().title).toBe(title);
});

test('a file in a legacy code page is refused rather than garbled', async () => {
  const input = Buffer.concat([
    Buffer.from('{"title":"'),
    Buffer.from([0xc7, 0xe2, 0xb3, 0xf2]),
    Buffer.from('"}'),
  ]);
  expect((await suppa('create-task --args-stdin', { input })).error().message).toContain(
    'not UTF-8',
  );
});

test('valid UTF-8 that holds U+FFFD is stored as it is', async () => {
  const { json } = await suppa('add-comment 5 --content-file -', { input: 'Їжак \uFFFD' });
  expect(json().content).toBe('<p>Їжак \uFFFD</p>');
});

test('a schema file or a .env in a legacy code page is refused too', async () => {
  const [folder, legacy] = [newFolder(), Buffer.from('SUPPA_LANG: \xc7\xe2\xb3\xf2', 'latin1')];
  writeFileSync(join(folder, 'schema.yaml'), legacy);
  const { error } = await suppa(['apply-schema', '--source', join(folder, 'schema.yaml')]);
  expect(error().message).toMatch(/schema\.yaml is not UTF-8/);
  writeFileSync(join(folder, '.env'), legacy);
  const started = await suppaCommand(['get-me'], { ...placeOf(), cwd: folder });
  expect(started.error().message).toMatch(/\.env cannot be read: it is not UTF-8/);
});

test('in CSV a formula stays text and a number a number; in a table no escape code survives', async () => {
  const [id] = await tenant.insert('Deals', {
    title: '=1+1, "x"',
    code: '\u001b[31mred',
    amount: -5,
    owner: { id: 2 },
  });
  const read = (fields, format) =>
    suppa([
      'get-record',
      '--entity-name',
      'Deals',
      '--record-id',
      `${id}`,
      '--fields-json',
      JSON.stringify(fields),
      '--format',
      format,
    ]);
  expect((await read(['title', 'amount', 'owner.id', 'owner.fullName'], 'csv')).stdout).toBe(
    `id,title,amount,owner\n${id},"'=1+1, ""x""",-5,Taras Shevchuk (2)\n`,
  );
  const { stdout } = await read(['code'], 'table');
  expect(stdout).toMatch(/^code +\[31mred$/m);
  expect(stdout).not.toContain('\u001b');
});

test('a command that does not exist names the nearest', async () => {
  const { code, error } = await built('serch-tasks');
  expect([code, error().message]).toEqual([2, expect.stringContaining('search-tasks')]);
});

test('help lists every operation by toolset, whatever is wrong with the settings', async () => {
  const { stdout } = await built('help', { env: { SUPPA_TZ: 'Mars' } });
  for (const { name } of CATALOG) expect(stdout).toContain(name.replaceAll('_', '-'));
  expect(stdout).toContain('get-me, whoami');
  expect(stdout).toMatch(/SESSION\n.*BULK\n +copy-records.*tools call/s);
});

test('suppa sandbox serves until it is stopped, and names a busy port', async () => {
  const child = start(bin('suppa'), ['sandbox', '--port', '0', '--rows', '3', '--json'], { cwd });
  try {
    const keys = JSON.parse((await once(createInterface({ input: child.stdout }), 'line'))[0]);
    expect(Object.keys(keys)).toEqual(['url', 'token', 'integrator_key', 'v1_url', 'v1_token']);
    const env = { SUPPA_BASE_URL: keys.url, SUPPA_API_KEY: keys.token };
    expect((await suppa('aggregate-records --entity-name Deals', { env })).json()).toEqual([
      { count: 3 },
    ]);
    expect((await suppa(`sandbox --port ${new URL(keys.url).port}`)).error().next).toContain(
      '--port',
    );
  } finally {
    child.kill();
  }
});

test('the built command reads a .env that Notepad saved', async () => {
  const folder = newFolder();
  const lines = Object.entries(tenant.variables()).map(([name, value]) => `${name}='${value}'`);
  writeFileSync(join(folder, '.env'), `\uFEFF${lines.join('\r\n')}`);
  expect((await run(bin('suppa'), ['get-me'], { cwd: folder })).json().id).toBe(1);
});

test("an operation's own --format outranks the global one", async () => {
  expect((await suppa('export-schema --entity-names Companies --format yaml')).stdout).toMatch(
    /^version: 2\n/,
  );
});

test("a command's help has its usage, its flags and an example", async () => {
  expect((await built('help move-task')).stdout).toMatch(
    /\$ suppa move-task \[<task-id>\] \[<stage>\] \[flags\].*--stage-id.*suppa move-task 1 Review/s,
  );
});

test('tools list and tools call go by the names of tools', async () => {
  expect((await suppa('tools list --toolset bulk')).json().map(({ name }) => name)).toContain(
    'suppa_import_records',
  );
  expect((await suppa('tools call suppa_get_task --task-id 1')).json().id).toBe(1);
  expect((await suppa('tools call get_task {"task_id":2}')).json().id).toBe(2);
  expect((await suppa('tools call get_task 3')).json().id).toBe(3);
  expect((await suppa('tools call get_tsak')).error().message).toContain('get_task');
});

test('whoami is get-me, and the built jq filters its answer', async () => {
  expect((await built('whoami --jq .fullName,.id')).stdout).toBe('Олена Коваль\n1\n');
});

test('a long text comes from stdin', async () => {
  const result = await built('add-comment 5 --content-file -', { input: 'Готово\n' });
  expect(result.json().content).toBe('<p>Готово</p>');
});

test('--output-path - prints the file as it would be saved, and the answer goes to stderr', async () => {
  await built('export-records Deals deals.csv');
  const { stdout, stderr, code } = await built('export-records Deals --output-path -');
  expect(stdout).toBe(new TextDecoder().decode(readFileSync(join(cwd, 'deals.csv'))));
  expect([code, JSON.parse(stderr).rows, existsSync(join(cwd, '-'))]).toEqual([0, 650, false]);
});
