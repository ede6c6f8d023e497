import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { PACKAGE } from '../../src/settings/package-info.js';
import { copyPackage, run, useFolders } from '../support/programs.js';

const folder = useFolders();
const launch = (root, program, env = {}) =>
  run(join(root, 'bin', program), [], {
    cwd: folder(),
    env: { TMPDIR: temporary, TEMP: temporary, ...env },
  });
const temporary = folder();

function broken(root) {
  const programs = join(copyPackage(root), 'dist/programs');
  rmSync(
    join(
      programs,
      readdirSync(programs).find((name) => /^write-xlsx.*js$/.test(name)),
    ),
  );
  return root;
}

function npxCache() {
  const npx = join(folder(), '_npx');
  mkdirSync(join(npx, 'other'), { recursive: true });
  return { npx, root: join(npx, 'ours', 'node_modules', 'suppa-mcp-2') };
}

test('the self-check speaks to the server, and reports on stderr alone', async () => {
  const root = copyPackage(folder());
  expect(await launch(root, 'postinstall.js', { SUPPA_MODE: 'readonly' })).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(
      `^suppa-mcp-2: self-check ok — v${PACKAGE.version}, \\d\\d tools.\n$`,
    ),
  });
  expect((await launch(root, 'postinstall.js', { SUPPA_MCP_NO_SELFTEST: '1' })).stderr).toBe('');
  rmSync(join(root, 'bin/suppa.js'));
  expect(await launch(root, 'postinstall.js')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('bin/suppa.js is missing'),
  });
});

test('a broken download is removed by a start, never by the self-check, and not twice in a minute', async () => {
  const { npx, root } = npxCache();
  expect(await launch(broken(root), 'postinstall.js')).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(/FAILED.*xlsx.*Server disconnected/s),
  });
  expect((await launch(root, 'suppa-mcp-2.js', { SUPPA_MCP_NO_CACHE_REPAIR: '1' })).code).toBe(1);
  expect(readdirSync(npx)).toEqual(['other', 'ours']);

  expect(await launch(root, 'suppa-mcp-2.js')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/xlsx.*ours was removed/s),
  });
  expect(readdirSync(npx)).toEqual(['other']);
  expect((await launch(broken(root), 'suppa-mcp-2.js')).stderr).toContain('left alone');
  expect(readdirSync(npx)).toEqual(['other', 'ours']);
});

test("nothing is removed after another failure, outside npx, or from another package's folder", async () => {
  const [crashing, guest] = [npxCache(), npxCache()];
  writeFileSync(join(copyPackage(crashing.root), 'dist/programs/files.json'), '{');
  broken(guest.root);
  writeFileSync(join(guest.npx, 'ours/package.json'), '{"dependencies":{"other":"1"}}');
  for (const root of [
    crashing.root,
    guest.root,
    broken(join(folder(), 'node_modules', 'suppa-mcp-2')),
  ]) {
    expect((await launch(root, 'suppa-mcp-2.js')).code).toBe(1);
    expect(existsSync(root)).toBe(true);
  }
});
