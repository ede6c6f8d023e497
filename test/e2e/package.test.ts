import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { NATIVE_TSC } from '../../scripts/native-tsc.js';
import { run } from '../support/programs.js';

const inRepository = (program, ...args) => run(resolve(program), args, { cwd: resolve('.') });

test('the library is typed for its users', async () => {
  const flags =
    '--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node'.split(' ');
  const { code, stdout } = await inRepository(NATIVE_TSC, ...flags, 'test/e2e/typed-usage.ts');
  expect([stdout, code]).toEqual(['', 0]);
});

test.each([[[]], [['--dialect', 'all']]])('the demo does the main job with %j', async (flags) => {
  const { code, stdout } = await inRepository('scripts/demo.js', ...flags);
  expect(existsSync('.suppa-mcp')).toBe(false);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Harbor Logistics: 9 deals.*Backlog.*priority: low → high.*Nothing was written: it was applied.*1 task is as it was.*Licence \| 120.*3 of Deals have their values back/s,
  );
});

test('the generated parts of the docs are current', async () => {
  expect(await inRepository('scripts/write-docs.js', '--check')).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test('the programs take their version from package.json', async () => {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect((await inRepository('bin/suppa-mcp-2.js', '--version')).stdout).toBe(`${version}\n`);
  expect((await inRepository('bin/suppa.js', '--version')).stdout).toContain(`/${version} `);
});

test('the licences of the bundled packages ship with them', () => {
  const licences = readFileSync('dist/THIRD-PARTY-LICENSES.txt', 'utf8');
  for (const name of ['typescript', 'hucre', '@oclif/plugin-plugins', 'koa-compose'])
    expect(licences).toMatch(new RegExp(`^${name} \\d.*\\n\\n[^-]`, 'm'));
  expect(licences).toMatch(/jq is copyright.*\s+Permission is[^]*Oniguruma LICENSE[^]*K.Kosako/);
});
