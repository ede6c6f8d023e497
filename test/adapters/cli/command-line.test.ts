import { expect, jest, test } from '@jest/globals';
import { unzipSync } from 'fflate';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exampleOf, positionalsOf } from '../../../src/adapters/driving/cli/positionals.js';
import { reportFailure } from '../../../src/adapters/driving/cli/report.js';
import { runOperation } from '../../../src/adapters/driving/cli/run-operation.js';
import { CATALOG } from '../../../src/domain/catalog.js';
import { argumentSpecs } from '../../../src/domain/core/call/argument-specs.js';
import { readArguments } from '../../../src/domain/core/call/read-arguments.js';
import { ioOf, suppaCommand } from '../../support/command.js';
import { useTenant } from '../../support/harness.js';
import { useFolders } from '../../support/programs.js';

const tenant = useTenant();
const folder = useFolders()();
const locale = { zone: 'Europe/Kyiv', language: 'en' };

/** Splits as a POSIX shell would, as far as single quotes go. */
const wordsOf = (line) =>
  line.match(/(?:'[^']*'|\\'|[^\s'])+/g).map((word) => word.replace(/'([^']*)'|\\(')/g, '$1$2'));

function fileWith(content) {
  const path = join(folder, 'text');
  writeFileSync(path, content);
  return path;
}

const argvOf = (line) => (Array.isArray(line) ? line : wordsOf(line));

const suppa = (line, { variables = {}, terminal = false } = {}) =>
  suppaCommand(argvOf(line), {
    env: { ...tenant.variables(), ...variables },
    cwd: folder,
    terminal,
  });

/** What the command hands to the core. */
async function argumentsOf(line) {
  let handed;
  const call = async (_name, given) => {
    handed = given;
    return { value: {}, notes: [], complete: true };
  };
  const argv = argvOf(line);
  const operation = CATALOG.find(({ name }) => name === argv[0].replaceAll('-', '_'));
  const { io, outcome } = ioOf({ cwd: folder });
  await runOperation(operation, argv, io, async () => ({ core: { call }, locale })).catch((error) =>
    reportFailure(io, error),
  );
  return handed ?? (await outcome()).stderr;
}

const commandOf = ({ name }) => name.replaceAll('_', '-');

// Scripts depend on this order, and making an argument optional would change it without a word.
test('each command keeps the order of its values', () => {
  const order = (operation) => [
    commandOf(operation),
    ...positionalsOf(operation).map((it) => it.name),
  ];
  expect(CATALOG.map((operation) => order(operation).join(' ')).sort()).toMatchSnapshot();
});

test('every required id, name and text, and every search text, is positional', async () => {
  for (const operation of CATALOG) {
    const specs = positionalsOf(operation);
    const names = specs.map(({ name }) => name);
    const due = argumentSpecs(operation).filter(
      ({ name, required, form }) => (required && form !== 'json') || name === 'search',
    );
    expect(names).toEqual(expect.arrayContaining(due.map(({ name }) => name)));
    expect(names).toEqual(operation.positional ?? names);

    const given = await argumentsOf([commandOf(operation), ...names]);
    expect(Object.entries(given).map(([name, value]) => [name, String(value)])).toEqual(
      names.map((name) => [name, name]),
    );
    if (specs.at(-1)?.form !== 'list')
      expect(await argumentsOf([commandOf(operation), ...names, 'more'])).toContain('\\"more\\"');
    for (const name of names)
      expect(await argumentsOf([commandOf(operation), ...names, `--${name}`, 'x'])).toContain(
        `${name} is given twice`,
      );
  }
});

test('the example in every help gives the arguments that were declared', async () => {
  for (const operation of CATALOG.filter(({ example }) => example)) {
    const specs = argumentSpecs(operation);
    const given = await argumentsOf(wordsOf(exampleOf(operation)).slice(1));
    expect(readArguments(given, specs)).toEqual(readArguments(operation.example, specs));
  }
});

test('every long text and every JSON argument can come from a file, and no name or path', async () => {
  const path = fileWith(Buffer.from('\uFEFFПерший\nдругий\r\n', 'utf16le'));
  for (const operation of CATALOG) {
    for (const { name, form, isLongText } of argumentSpecs(operation)) {
      if (/^(content|description|markdown|module_code|(old|new)_text)$/.test(name))
        expect(isLongText).toBe(true);
      if (/^(entity_name|tenant|preview_id|.*_path)$/.test(name)) expect(isLongText).toBe(false);
      if (!isLongText && form !== 'json') continue;
      const flag = `--${name.replaceAll('_', '-')}-file`;
      expect(await argumentsOf([commandOf(operation), flag, path])).toEqual({
        [name]: 'Перший\nдругий',
      });
    }
  }
});

test('--confirm applies every dry run', async () => {
  const gated = CATALOG.filter(({ gate }) => gate === 'dry_run');
  expect(gated).not.toEqual([]);
  for (const operation of gated) {
    expect(await argumentsOf([commandOf(operation), '--confirm'])).toEqual({ confirm: true });
    expect(await argumentsOf([commandOf(operation)])).toEqual({});
  }
});

test.each([
  ['list-activity -7d', { since: '-7d' }],
  ["add-comment 5 '- one'", { task_id: '5', content: '- one' }],
  ['add-comment 5 -- --help', { task_id: '5', content: '--help' }],
  ['create-task --assignee @me 007', { title: '007', assignee: '@me' }],
  ['attach-file 5 a,b.pdf c.pdf', { task_id: '5', file_path: ['a,b.pdf', 'c.pdf'] }],
  ['download-files-zip 2 3,4', { file_ids: '2,3,4' }],
  ['get-task 5 --args {"task_id":1}', { task_id: '5' }],
  ['export-records Deals a.csv --fields title', expect.objectContaining({ fields: 'title' })],
])('`%s`', async (line, given) => {
  expect(await argumentsOf(line)).toEqual(given);
});

test.each([
  ['add-comment 5 Well done', /"done\\" is one value too many.*Quote/],
  ['add-comment 5 Done --content-file a.txt', /content is given twice/],
  ['add-comment 5 -', /--content-file -/],
  ["search-tasks ''", /<search> is empty/],
  ['search-tasks --my false', /takes no value/],
  ['edit-page 1 --old-text-file - --new-text-file -', /both read stdin/],
  ['add-comment 5 --content-file - --args-stdin', /both read stdin/],
  ['login --with-token -f -', /both read stdin/],
  ['import-records Deals a.csv --confirm --dry-run', /dry_run=true does not/],
  ['create-task Нова --jq .id[', /no valid filter: syntax error/],
  ['create-task Нова --jq nope', /nope\/0 is not defined/],
  ['create-task Нова --jq .id --format csv', /--jq filters JSON/],
  ['create-task Нова --fields id', /--jq .id/],
  ['search-tasks --fields id,,title', /names with commas/],
  ['search-tasks --fields id --fields-json ["id"]', /do one job/],
  ['export-records Deals - --format json', /prints the file instead/],
])('`%s` exits 2 with nothing sent', async (line, cause) => {
  const { code, stdout, stderr } = await suppa(line);
  expect(stderr).toMatch(cause);
  expect([code, stdout, tenant.requests]).toEqual([2, '', []]);
});

test('an empty file is refused, since it would leave the text as it is', async () => {
  const line = ['update-task', '1', '--description-file', fileWith('\n'), '--confirm'];
  expect((await suppa(line)).stderr).toContain('is empty');
});

test('--jq prints a line for each result, and strings as they are', async () => {
  const line = `get-task 1 --jq '" a\\n", .stage, .closedAt, (.title | test("HOME"; "i")), empty'`;
  expect((await suppa(line)).stdout).toBe(
    ' a\n\n{"id":3,"name":"In Progress","status":"inprogress"}\nnull\ntrue\n',
  );
  expect((await suppa('get-task 1 --jq -.id')).stdout).toBe('-1\n');
  expect((await suppa(`get-me --jq '"a\\u001b[2J"'`, { terminal: true })).stdout).toBe('a [2J\n');
});

test('a filter that outgrows the memory of jq says so', async () => {
  const quiet = jest.spyOn(console, 'error').mockImplementation(() => undefined);
  const { code, stderr } = await suppa(`get-me --jq '.fullName * 20000000'`);
  quiet.mockRestore();
  expect([code, stderr]).toEqual([1, expect.stringContaining('ran out of memory')]);
});

test('a filter that fails after a write says that it was made, and keeps the answer', async () => {
  const { code, stdout, stderr } = await suppa('create-task Нова --jq .title.x');
  expect([code, stdout, tenant.writes().length]).toEqual([1, '', 1]);
  expect(stderr).toMatch(/change_id.*"title":"Нова".*The call itself was made/s);
});

test('--fields asks the tenant, keeps its order, and gives a relation its title', async () => {
  const { stdout } = await suppa(
    'search-tasks --task-ids 1 --fields shortUID,stage,author.position',
  );
  expect(stdout).toBe(
    '[{"shortUID":"T-1001","stage":{"id":3,"name":"In Progress"},"author":{"position":"Керівниця проєктів"}}]\n',
  );
  expect((await suppa('get-task 1 --fields id,watchers.fullName --format csv')).stdout).toBe(
    'id,watchers.fullName\n1,Taras Shevchuk; Anna Miller\n',
  );
});

test('--fields reads no title from an entity that is denied', async () => {
  const variables = { SUPPA_DENIED_ENTITIES: 'Companies' };
  const { company } = (await suppa('get-record Deals 1 --fields company', { variables })).json();
  expect([company.id, company.name]).toEqual([5, undefined]);
});

test('--fields picks from an answer that has no projection, and from its sections', async () => {
  expect((await suppa('search-users Taras --fields fullName')).json()).toEqual([
    { fullName: 'Taras Shevchuk' },
  ]);
  expect((await suppa('search login --fields id')).json()).toEqual({
    results: [{ id: 'Tasks:5' }],
  });
});

test.each([
  ['search-tasks нічого --fields titel', 'title'],
  ['search-users --fields fulName', 'fullName'],
  ['my-work --fields id,stage.nme', 'name'],
  ['get-me --fields constructor', 'It has: id'],
])('`%s` names the field that was meant', async (line, meant) => {
  const { code, stdout, stderr } = await suppa(line);
  expect([code, stdout, JSON.parse(stderr).error.code]).toEqual([1, '', 'unknown_field']);
  expect(stderr).toContain(meant);
});

test('a ZIP goes down a pipe whole, and never onto a terminal', async () => {
  const { bytes } = await suppa('download-files-zip 2 3 --output-path -');
  const file = await suppa('download-file 2 --output-path -');
  expect(Buffer.from(unzipSync(new Uint8Array(bytes))['redesign-brief.md'])).toEqual(file.bytes);
  const refused = await suppa('download-files-zip 2 3 --output-path -', { terminal: true });
  expect([refused.stdout, refused.stderr]).toEqual(['', expect.stringContaining('not text')]);
});

test('a file on a terminal loses its escape sequences', async () => {
  await tenant.insert('Companies', { name: 'a\u001B[2Jb' });
  const { stdout } = await suppa('export-records Companies -', { terminal: true });
  expect([stdout.includes('a [2Jb'), stdout.includes('\u001B')]).toEqual([true, false]);
});

test('@me is the caller in an argument, a value, a filter, a search and an import', async () => {
  const task = await tenant.ok('create_task', { title: 'Моя', assignee: '@me' });
  expect(task.assignedTo.id).toBe(1);
  expect((await tenant.ok('search_users', { name: '@Me' })).map(({ id }) => id)).toEqual([1]);
  const entity = { entity_name: 'Deals' };
  await tenant.ok('create_record', { ...entity, fields_json: { title: 'Mine', owner: '@me' } });
  await suppa(['import-records', 'Deals', '--content', 'title,owner\nMine,@me', '--confirm']);
  const filters_json = [
    { field: 'title', value: 'Mine' },
    { field: 'owner', value: '@me' },
  ];
  const deals = await tenant.ok('search_records', { ...entity, filters_json });
  expect(deals.map(({ owner }) => owner.id)).toEqual([1, 1]);
});
