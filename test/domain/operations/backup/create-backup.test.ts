import { beforeEach, describe, expect, test } from '@jest/globals';
import { createHash } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { suppaCommand } from '../../../support/command.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { refusedBy, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { forgetBackups, remove, setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30, directReads: true });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
beforeEach(forgetBackups);

const filesIn = (path) =>
  readdirSync(path, { recursive: true }).filter((name) => statSync(join(path, name)).isFile());
const textOf = (path) =>
  filesIn(path)
    .map((name) => readFileSync(join(path, name), 'utf8'))
    .join();
const rowsIn = (path, entity) =>
  readFileSync(join(path, `records/${entity}.jsonl`), 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const downloads = () => tenant.requests.filter(({ path }) => path.includes('/download/')).length;
const command = (argv, env = {}) =>
  suppaCommand(argv, { cwd: folder(), env: { ...tenant.variables(), ...env } });

test('saves records, deleted ones, rows, comments, pages, files and the schema, privately and with checksums', async () => {
  await remove(tenant, 'Deals', 2);
  const made = await tenant.ok('create_backup');
  expect(made).toMatchObject({ complete: true, unread: [], entity_names: null, files: 4 });
  expect(made.path).toContain(join(process.env.SUPPA_MCP_HOME, 'backups', '127.0.0.1_'));
  expect(tenant.writes()).toEqual([]);

  const deals = rowsIn(made.path, 'Deals');
  expect(deals).toHaveLength(30);
  expect(deals[0]).toMatchObject({
    company: { id: 5, name: "O'Neill & Sons" },
    stage: { value: 'proposal' },
  });
  expect(deals[1].deletedAt).not.toBeNull();
  for (const entity of ['DealsItems', 'TasksComments', 'Pages', 'PageBlocks'])
    expect(rowsIn(made.path, entity).length).toBeGreaterThan(0);
  expect(JSON.parse(readFileSync(join(made.path, 'schema.json'), 'utf8'))).toEqual(
    await tenant.ok('export_schema'),
  );

  const { parts, tables } = JSON.parse(readFileSync(join(made.path, 'manifest.json'), 'utf8'));
  expect(tables).toContainEqual({
    entity: 'Deals',
    rows: 30,
    deleted: 1,
    last_id: 30,
    read_again: 0,
  });
  for (const [part, { sha256 }] of Object.entries(parts))
    expect(
      createHash('sha256')
        .update(readFileSync(join(made.path, part)))
        .digest('hex'),
    ).toBe(sha256);
  for (const name of ['', ...readdirSync(made.path, { recursive: true })])
    expect(statSync(join(made.path, name)).mode & 0o077).toBe(0);
  expect(textOf(made.path)).not.toContain(tenant.sandbox.token);
});

test('of named entities has their parts and their files alone', async () => {
  const { path } = await tenant.ok('create_backup', { entity_names: 'Deals,Docs' });
  expect(readdirSync(join(path, 'records')).sort()).toEqual(
    ['Deals', 'DealsComments', 'DealsItems', 'Docs', 'PageBlocks', 'Pages'].map(
      (name) => `${name}.jsonl`,
    ),
  );
  expect(readdirSync(join(path, 'files'))).toEqual(['3', '4']);
  expect((await tenant.fails('create_backup', { entity_names: 'Deels' })).message).toContain(
    'Deals',
  );
});

test('leaves out hidden entities, their titles in relations, and encrypted values', async () => {
  await tenant.applied('update_field', {
    entity_name: 'Deals',
    field_name: 'title',
    encrypted: true,
    confirm: true,
  });
  await setValues(tenant, 'Deals', 1, { title: 'Secret title' });
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Companies' });
  const made = await agent.ok('create_backup', { entity_names: 'Deals' });
  expect(made.left_out.map(({ what }) => what)).toEqual([
    'hidden entities and fields',
    'Deals.title',
  ]);
  expect(made.complete).toBe(true);
  expect(textOf(made.path)).not.toMatch(/Secret title|Карпатська кава/);
  expect(textOf((await agent.ok('create_backup')).path)).not.toMatch(/Secret title|taxId/);
  expect(await agent.fails('create_backup', { entity_names: 'Companies' })).toMatchObject(
    refusedBy('SUPPA_DENIED_ENTITIES'),
  );
});

test('reads again what changed, appeared or was deleted during the run', async () => {
  let isDone = false;
  proxy.on(/data\/Deals\/search/, async ({ body, forward }) => {
    const reply = await forward();
    if (isDone || reply.body.length < 30) return reply;
    isDone = true;
    tenant.clock.advance(5000);
    await setValues(tenant, 'Deals', 3, { amount: 1 });
    await remove(tenant, 'Deals', 4);
    return (await forward(body)) && reply;
  });
  const { path, read_again, window } = await (
    await proxy.connect()
  ).ok('create_backup', { entity_names: 'Deals' });
  const deals = rowsIn(path, 'Deals');
  expect([read_again, deals.length, deals[2].amount, deals[3].deletedAt !== null]).toEqual([
    2,
    30,
    1,
    true,
  ]);
  expect(Date.parse(window.settled) - Date.parse(window.started)).toBe(5000);
});

test('names what it could not read, keeps the rest, and the command then exits 1', async () => {
  proxy.on(/data\/Companies\/search/, answers(403));
  proxy.on(/download\/2/, answers(404));
  const outcome = await command(['create-backup'], { SUPPA_BASE_URL: proxy.url });
  expect(outcome.code).toBe(1);
  expect(outcome.json()).toMatchObject({
    complete: false,
    files: 3,
    unread: [{ what: 'Companies' }, { what: 'file 2' }],
  });
  expect(rowsIn(outcome.json().path, 'Deals')).toHaveLength(30);
  expect((await command(['create-backup'])).code).toBe(0);
});

test('is incomplete with an integrator key, which is shown no tasks, and on a tenant that shows no deleted rows', async () => {
  const keyed = await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.integratorKey });
  expect((await keyed.ok('create_backup')).unread.map(({ what }) => what)).toContain('Tasks');
  proxy.on(/search/, ({ body: { deletedScope, ...body }, forward }) => forward(body));
  expect((await (await proxy.connect()).ok('create_backup')).unread).toMatchObject([
    { what: 'deleted records' },
  ]);
});

test('leaves nothing behind when it fails', async () => {
  const output_path = folder();
  proxy.on(/data\/PageBlocks\/select/, answers(401));
  expect((await (await proxy.connect()).fails('create_backup', { output_path })).code).toBe(
    'unauthorized',
  );
  expect(readdirSync(output_path)).toEqual([]);
});

test('neither fetches nor stores again a file that an earlier backup holds intact', async () => {
  const first = await tenant.ok('create_backup');
  expect(downloads()).toBe(4);
  const second = await tenant.ok('create_backup');
  expect([downloads(), second.files, second.files_fetched]).toEqual([4, 4, 0]);
  expect(statSync(join(second.path, 'files/2')).ino).toBe(
    statSync(join(first.path, 'files/2')).ino,
  );

  const content = readFileSync(join(first.path, 'files/2'));
  writeFileSync(join(first.path, 'files/2'), 'rotten');
  const third = await tenant.ok('create_backup');
  expect([third.files_fetched, readFileSync(join(third.path, 'files/2'))]).toEqual([1, content]);
  expect((await tenant.ok('create_backup', { skip_files: true })).files).toBe(0);
});

describe('--keep', () => {
  const make = async (output, ...argv) =>
    (
      await command(['create-backup', '--output-path', output, ...argv], {
        SUPPA_BASE_URL: proxy.url,
      })
    ).json();

  test('removes only older backups that were made with the same arguments', async () => {
    const output = folder();
    writeFileSync(join(output, 'notes.txt'), 'mine');
    const [other, first, second] = [
      await make(output, 'Tags'),
      await make(output, 'Companies'),
      await make(output, 'Companies'),
    ];
    const third = await make(output, 'Companies', '--keep', '2');
    expect(third.pruned).toEqual([first.id]);
    expect(readdirSync(output).sort()).toEqual([other.id, second.id, third.id, 'notes.txt'].sort());
  });

  test('never removes the last complete one', async () => {
    const output = folder();
    const whole = await make(output, 'Companies', 'Tags');
    proxy.on(/data\/Tags\/search/, answers(403));
    const broken = await make(output, 'Companies', 'Tags', '--keep', '1');
    expect((await make(output, 'Companies', 'Tags', '--keep', '1')).pruned).toEqual([broken.id]);
    expect(existsSync(whole.path)).toBe(true);
  });

  test("is not an agent's to use", async () =>
    expect(await tenant.fails('create_backup', { keep: 1 })).toMatchObject(refusedBy('keep')));
});

test("list_backups has the newest first, names a damaged one, and leaves out a forbidden tenant's", async () => {
  const first = await tenant.ok('create_backup', { entity_names: 'Tags' });
  tenant.clock.advance(60_000);
  const second = await tenant.ok('create_backup', { entity_names: 'Companies' });
  expect(await tenant.ok('list_backups')).toMatchObject([
    { id: second.id, rows: 6 },
    { id: first.id, entity_names: ['Tags'] },
  ]);
  const elsewhere = await tenant.connect({
    SUPPA_BASE_URL: proxy.url,
    SUPPA_ALLOWED_TENANTS: proxy.url,
  });
  expect(await elsewhere.ok('list_backups')).toEqual([]);
  expect(
    await elsewhere.fails('query', { sql: 'select * from Tags', backup: first.id }),
  ).toMatchObject(refusedBy('SUPPA_ALLOWED_TENANTS'));
  truncateSync(join(second.path, 'manifest.json'), 100);
  expect((await tenant.ok('list_backups'))[0]).toMatchObject({
    id: second.id,
    problem: expect.stringContaining('damaged'),
  });
  expect((await tenant.fails('compare_backup', { backup: 'latest' })).message).toContain('damaged');
});
