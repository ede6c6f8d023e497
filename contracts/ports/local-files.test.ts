import { describe, expect, test } from '@jest/globals';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { lazyBookshelf, lazyDisk } from '../../src/container/file-adapters.js';
import { useFolders } from '../../test/support/programs.js';

const newFolder = useFolders();
async function* bytes(content, failure = undefined) {
  yield Buffer.from(content);
  if (failure) throw failure;
}

describe.each([
  ['whole disk', () => lazyDisk()],
  ['confined', (folder) => lazyDisk({ roots: [folder], ownHome: join(folder, 'home') })],
])('LocalFiles: %s', (_name, make) => {
  test('what is saved can be opened, and read more than once', async () => {
    const folder = newFolder();
    const { path, size } = await make(folder).save(
      { path: folder, name: 'звіт.txt' },
      bytes('так'),
    );
    const file = await make(folder).open(`"${path}"`);
    expect([file.name, file.size, size, await text(file.read()), await text(file.read())]).toEqual([
      'звіт.txt',
      6,
      6,
      'так',
      'так',
    ]);
  });

  test('savers of one name at one time each get a file', async () => {
    const folder = newFolder();
    await Promise.all(
      ['a', 'b', 'c'].map((content) =>
        make(folder).save({ path: folder, name: 'x.txt' }, bytes(content)),
      ),
    );
    expect(
      readdirSync(folder)
        .map((name) => readFileSync(join(folder, name), 'utf8'))
        .sort(),
    ).toEqual(['a', 'b', 'c']);
  });

  test('a failure leaves the old file and nothing else', async () => {
    const folder = newFolder();
    const path = join(folder, 'x.txt');
    writeFileSync(path, 'old');
    await expect(
      make(folder).save({ path, name: '', overwrite: true }, bytes('new', new Error('cut'))),
    ).rejects.toThrow('cut');
    expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['x.txt'], 'old']);
  });
});

test('Bookshelf: gives Markdown by its path, and neither hidden nor linked files', async () => {
  const [folder, elsewhere] = [newFolder(), newFolder()];
  mkdirSync(join(folder, 'team'));
  writeFileSync(join(folder, 'team', 'A.MD'), Buffer.from('\uFEFFтак', 'utf16le'));
  for (const path of [join(folder, '.hidden.md'), join(elsewhere, 'b.md')])
    writeFileSync(path, 'no');
  symlinkSync(elsewhere, join(folder, 'link'), 'junction');
  expect(await lazyBookshelf(folder).read('local')).toEqual([{ path: 'team/A.MD', text: 'так' }]);
  expect(await lazyBookshelf(undefined).read('local')).toBeUndefined();
});
