import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeEach, expect, test } from '@jest/globals';
import { unzipSync } from 'fflate';
import { answers, dropsReply, useFaultProxy } from '../../../support/fault-proxy.js';
import { ids, useTenant } from '../../../support/harness.js';
import { bin, run, useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();
const DEAL = { entity_name: 'Deals', record_id: 5 };
let folder;
beforeEach(() => void (folder = newFolder()));

function localFile(name, content = 'content') {
  const path = join(newFolder(), name);
  writeFileSync(path, content);
  return path;
}
const attach = (name, content = undefined) =>
  tenant.ok('attach_file_to_record', { ...DEAL, file_path: localFile(name, content) });
const rename = (id, fileName) => tenant.raw(`data/Files/update/${id}`, { fields: { fileName } });

test.each([
  'Звіт, лютий.pdf',
  '100%25 %22.txt',
  "l'été; a=b.bin",
  ...(process.platform === 'win32' ? [] : ['say "hi".txt']),
])('%s survives an upload, with every byte', async (name) => {
  const content = randomBytes(200_000);
  const { id, fileName } = await attach(name, content);
  const { path } = await tenant.ok('download_file', { file_id: id, output_path: folder });
  expect([fileName, basename(path), readFileSync(path).equals(content)]).toEqual([
    name,
    name.replaceAll('"', '_'),
    true,
  ]);
  expect(await tenant.ok('list_record_files', DEAL)).toEqual([
    { id, fileName, field: 'attachments' },
  ]);
});

test('progress reaches the host, and ends at the total', async () => {
  const seen = [];
  const args = { task_id: 1, file_path: localFile('big.bin', randomBytes(300_000)) };
  await tenant.agent.call('attach_file', args, { onprogress: (progress) => seen.push(progress) });
  expect(seen.at(-1)).toMatchObject({ progress: 300_000, total: 300_000 });
});

test('an upload is sent again from its start after a 429, and never after a doubt', async () => {
  const agent = await proxy.connect();
  proxy.on(/upload/, answers(429), 1);
  proxy.on(/upload/, dropsReply, 1);
  expect(
    (await agent.fails('attach_file_to_record', { ...DEAL, file_path: localFile('a.txt') })).code,
  ).toBe('outcome_unknown');
  const [{ id }, ...others] = await tenant.ok('list_record_files', DEAL);
  expect([(await tenant.ok('download_file', { file_id: id, inline: true })).text, others]).toEqual([
    'content',
    [],
  ]);
});

test.each([
  '../../evil.txt',
  '..\\evil.txt',
  '/etc/evil',
  '..',
  '.bashrc',
  'CON.txt',
  'a\u0007b',
  'я'.repeat(300),
])('the name %j stays a plain file in the folder', async (name) => {
  await rename(2, name);
  const { path } = await tenant.ok('download_file', { file_id: 2, output_path: folder });
  expect([dirname(path), readdirSync(folder)]).toEqual([
    folder,
    [expect.not.stringMatching(/^\.|^con\./i)],
  ]);
});

test('an existing file is never overwritten silently', async () => {
  const download = (output_path, more = {}) =>
    tenant.call('download_file', { file_id: 2, output_path, ...more });
  const { path } = (await download(folder)).value;
  writeFileSync(path, 'mine');
  expect(basename((await download(folder, { overwrite: true })).value.path)).toBe(
    'redesign-brief (1).md',
  );
  expect([(await download(path)).text, readFileSync(path, 'utf8')]).toEqual([
    expect.stringContaining('overwrite=true'),
    'mine',
  ]);
  await download(path, { overwrite: true });
  expect(readFileSync(path, 'utf8')).toContain('# Brief');
});

const half =
  (then) =>
  ({ response }) =>
    void response.writeHead(200, { 'content-length': 99 }).write('half', () => then(response));

test.each([
  ['is cut off', half((response) => setTimeout(() => response.destroy(), 20)), 'unreachable'],
  ['stalls', half(() => undefined), 'timeout'],
  ["is the web app's page", answers(200, '<html>', { 'content-type': 'text/html' }), 'unconfirmed'],
  ['has another route', answers(404), 'unconfirmed'],
])('a download that %s leaves nothing behind', async (_name, fault, code) => {
  proxy.on(/download\/3/, fault);
  const agent = await proxy.connect({ SUPPA_HTTP_TIMEOUT: '1' });
  expect((await agent.fails('download_file', { file_id: 3, output_path: folder })).code).toBe(code);
  expect(
    (await agent.fails('download_files_zip', { file_ids: '2,3', output_path: folder })).code,
  ).toBe(code);
  expect(readdirSync(folder)).toEqual([]);
});

test('inline gives text or a picture, and refuses the rest', async () => {
  expect((await tenant.ok('download_file', { file_id: 3, inline: true })).text).toContain(
    '40 ліцензій',
  );
  const { content } = await tenant.call('download_file', {
    file_id: 3,
    inline: true,
    variant: 'preview',
  });
  expect(content.at(-1)).toMatchObject({
    type: 'image',
    mimeType: 'image/png',
    data: expect.stringMatching(/^iVBOR/),
  });
  for (const bytes of [Buffer.from([0xff, 0xfe, 0xfd]), 'x'.repeat(31_000)]) {
    expect(
      (
        await tenant.fails('download_file', {
          file_id: (await attach('a.bin', bytes)).id,
          inline: true,
        })
      ).next,
    ).toContain('read_file');
  }
});

test('a ZIP keeps repeated names apart, and holds no path', async () => {
  const files = [
    await attach('Звіт.txt', 'one'),
    await attach('звіт.txt', 'two'),
    await attach('x', 'three'),
  ];
  await rename(files[2].id, '../x');
  const { path } = await tenant.ok('download_files_zip', {
    file_ids: ids(files),
    output_path: folder,
  });
  const entries = Object.entries(unzipSync(readFileSync(path))).map(([name, bytes]) => [
    name,
    Buffer.from(bytes).toString(),
  ]);
  expect(entries).toEqual([
    ['Звіт.txt', 'one'],
    ['звіт (1).txt', 'two'],
    [expect.stringMatching(/^_+x$/), 'three'],
  ]);
});

test('SUPPA_FILE_ROOTS holds for every tool, after links are resolved', async () => {
  const secret = localFile('secret.txt');
  symlinkSync(dirname(secret), join(folder, 'link'), 'junction');
  const agent = await tenant.connect({ SUPPA_FILE_ROOTS: `${newFolder()}, ${folder}` });
  const outside = join(folder, 'link', 'new', 'x');
  for (const [name, args] of [
    ['attach_file', { task_id: 1, file_path: join(folder, 'link', 'secret.txt') }],
    [
      'attach_file_to_record',
      { ...DEAL, file_path: `${folder}/../${basename(dirname(secret))}/secret.txt` },
    ],
    ['download_file', { file_id: 2, output_path: outside }],
    ['download_files_zip', { file_ids: '2', output_path: outside }],
  ]) {
    expect((await agent.fails(name, args)).message).toContain('outside SUPPA_FILE_ROOTS');
  }
  expect([tenant.writes(), readdirSync(dirname(secret))]).toEqual([[], ['secret.txt']]);
  expect(
    (await agent.ok('download_file', { file_id: 2, output_path: folder })).size,
  ).toBeGreaterThan(0);
});

test('a field for one file is not overwritten, by an upload or by a move', async () => {
  const move = {
    entity_name: 'Deals',
    record_ids: '5',
    from_field: 'attachments',
    to_field: 'contract',
    confirm: true,
  };
  const { id } = await attach('a.txt');
  await tenant.ok('move_attachments', move);
  expect(await tenant.ok('list_record_files', DEAL)).toEqual([
    { id, fileName: 'a.txt', field: 'contract' },
  ]);
  expect(
    (
      await tenant.fails('attach_file_to_record', {
        ...DEAL,
        field_name: 'contract',
        file_path: localFile('b'),
      })
    ).code,
  ).toBe('conflict');
  await attach('b.txt');
  expect((await tenant.fails('move_attachments', move)).code).toBe('conflict');
  await tenant.ok('move_attachments', {
    ...move,
    from_field: 'contract',
    to_field: 'attachments',
    copy: true,
  });
  expect(await tenant.ok('list_record_files', DEAL)).toHaveLength(3);
});

test('the command attaches several files, hidden ones too, and downloads to Downloads', async () => {
  const suppa = (...args) => run(bin('suppa'), args, { env: tenant.variables(), cwd: folder });
  const [a, b, c] = ['a, b.txt', '.hidden', 'c.txt'].map((name) => localFile(name));
  const files = (
    await suppa('attach-file', '--file-path', a, b, '--task-id', '1', '--file-path', c)
  ).json();
  expect(files.map(({ fileName }) => fileName)).toEqual(['a, b.txt', '.hidden', 'c.txt']);
  expect((await suppa('download-file', '--file-id', `${files[2].id}`)).json().path).toBe(
    join(folder, 'Downloads', 'c.txt'),
  );
  expect((await suppa('read-page', '--page-id', '1')).stdout).toMatch(/^# Welcome\n/);
});

test('a malformed file URL is a wrong argument', async () => {
  const args = { file_id: 3, output_path: 'file:///C:/100%.txt' };
  expect((await tenant.fails('download_file', args)).code).toBe('invalid_argument');
});

test('move_attachments takes a filter', async () => {
  const args = {
    entity_name: 'Deals',
    from_field: 'attachments',
    to_field: 'contract',
    confirm: true,
  };
  expect(
    await tenant.applied('move_attachments', {
      ...args,
      filters_json: [{ field: 'code', comparator: '=', value: '001' }],
    }),
  ).toMatchObject({ records: 1, files: 1 });
});
