import { expect, test } from '@jest/globals';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { useTenant } from '../support/harness.js';
import { bin, childEnv, run, until, useFolders } from '../support/programs.js';

const tenant = useTenant();
const folder = useFolders();
const onTerminal = spawnSync('script', ['--version']).status === 0 ? test : test.skip;
const RENAME = 'update-task --task-id 1 --title Нова';

/** Runs the command on a terminal that util-linux's `script` provides, and answers its question. */
async function answering(keys, words, variables = {}) {
  const cwd = folder();
  const command = `"${process.execPath}" "${bin('suppa')}" ${words}`;
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    cwd,
    env: childEnv({ ...tenant.variables(), ...variables }, cwd),
  });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  const exit = once(child, 'exit');
  await until(() => screen.includes('Apply?') || child.exitCode !== null);
  child.stdin.write(keys);
  return { code: (await exit)[0], screen };
}

onTerminal.each([
  ['y\r', 0, 1],
  ['\r', 1, 0],
])('a change shows as a diff, and %j exits %i', async (keys, exit, writes) => {
  const { code, screen } = await answering(keys, RENAME);
  expect(screen).toMatch(/Title: .* → .*Нова/);
  expect([code, tenant.writes().length]).toEqual([exit, writes]);
  expect(screen.includes('Not applied.')).toBe(writes === 0);
});

onTerminal('with SUPPA_CONFIRM=person, --confirm does not spare the question', async () => {
  expect((await answering('n\r', `${RENAME} --confirm`, { SUPPA_CONFIRM: 'person' })).code).toBe(1);
  expect(tenant.writes()).toEqual([]);
});

test('a yes down a pipe is no approval', async () => {
  const env = { ...tenant.variables(), SUPPA_CONFIRM: 'person' };
  const { code, error } = await run(bin('suppa'), [...RENAME.split(' '), '--confirm'], {
    env,
    cwd: folder(),
    input: 'y\n',
  });
  expect([code, error().code]).toEqual([2, 'refused_by_policy']);
});

test("as a table, a dry run is the change in a person's words", async () => {
  const words = [
    'import-records',
    'Deals',
    '--content',
    'title,amount\nНова,5',
    '--format',
    'table',
  ];
  const { code, stdout, stderr } = await run(bin('suppa'), words, {
    env: tenant.variables(),
    cwd: folder(),
  });
  expect(stdout).toMatch(/To add: 1[^]*Title: Нова\n {2}Amount: 5/);
  expect([code, stderr.trim()]).toEqual([0, 'Nothing was written. Add --confirm to apply.']);
});
