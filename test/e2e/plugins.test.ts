import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { CATALOG } from '../../src/domain/catalog.js';
import { useTenant } from '../support/harness.js';
import { bin, jsonLines, run, useFolders, withServer } from '../support/programs.js';

const tenant = useTenant();
const folder = useFolders();
const [home, plugin] = [folder(), folder()];
const place = (more) => ({
  cwd: home,
  env: { ...tenant.variables(), SUPPA_MCP_HOME: home, ...more },
});
const suppa = (words, more) => run(bin('suppa'), words.split(' '), place(more));
const SNOOZE = 'snooze-task 1 --days 3';

test('a linked plugin is a command and a tool, under the same gate, policy, audit and undo', async () => {
  cpSync('examples/suppa-plugin-snooze', plugin, { recursive: true });
  await tenant.raw('data/Tasks/update/1', { fields: { deadline: '2099-01-10T10:00:00.000Z' } });
  expect((await run(bin('suppa'), ['plugins', 'link', plugin, '--no-install'], place())).code).toBe(
    0,
  );
  expect((await suppa('help')).stdout).toMatch(/TASKS\n(.+\n)* +snooze-task/);
  expect((await suppa(SNOOZE)).json()).toMatchObject({ confirmation_required: true });
  expect(
    (await suppa(`${SNOOZE} --confirm`, { SUPPA_WRITABLE_ENTITIES: 'Deals' })).error().code,
  ).toBe('refused_by_policy');

  await withServer(place(), async (agent) => {
    expect((await agent.client.listTools()).tools.at(-1)).toMatchObject({
      name: 'suppa_snooze_task',
      inputSchema: { required: ['task_id'] },
    });
    expect(await agent.ok('snooze_task', { task_id: '1', days: 3, confirm: true })).toMatchObject({
      deadline: '2099-01-13T10:00:00.000Z',
    });
    expect(await agent.ok('undo', { confirm: true })).toMatchObject({ reverted: 1 });
  });
  expect(
    jsonLines(join(home, 'audit.jsonl')).map(({ operation, outcome }) => `${operation} ${outcome}`),
  ).toEqual(['snooze_task refused_by_policy', 'snooze_task done', 'undo done']);

  // An edit counts from the next start, and a broken plugin takes nothing else with it.
  writeFileSync(
    join(plugin, 'index.js'),
    readFileSync(join(plugin, 'index.js'), 'utf8').replace('snooze_task', 'get_task'),
  );
  await withServer(place({ SUPPA_TOOLSETS: 'all' }), async ({ client }) =>
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
      CATALOG.map(({ name }) => `suppa_${name}`),
    ),
  );
  expect((await suppa('help')).stderr).toContain('get_task is taken');
  await suppa('plugins unlink suppa-plugin-snooze');
  expect((await suppa('help')).stderr).toBe('');
}, 120_000);

test('with no npm on PATH, installing a plugin says so', async () => {
  const { code, error } = await suppa('plugins install suppa-plugin-snooze', { PATH: folder() });
  expect([code, error().message]).toEqual([2, expect.stringContaining('no npm on PATH')]);
});

test('with no npm on PATH, removing an installed plugin says so, and the plugin stays', async () => {
  const [own, name] = [folder(), 'suppa-plugin-snooze'];
  const plugins = join(own, 'plugins');
  mkdirSync(plugins);
  cpSync(`examples/${name}`, join(plugins, 'node_modules', name), { recursive: true });
  const oclif = { schema: 1, plugins: [{ name, type: 'user' }] };
  writeFileSync(join(plugins, 'package.json'), JSON.stringify({ oclif }));
  const { code, error } = await suppa(`plugins uninstall ${name}`, {
    SUPPA_MCP_HOME: own,
    PATH: own,
  });
  expect([code, error().message]).toEqual([2, expect.stringContaining('no npm on PATH')]);
  expect((await suppa('plugins', { SUPPA_MCP_HOME: own })).stdout).toContain('snooze');
});

test("oclif's own plugins run from the bundle", async () => {
  expect((await suppa('plugins --core')).stdout).toContain('not-found');
  expect((await suppa('autocomplete script bash')).stdout).toContain('SUPPA_AC_BASH_SETUP_PATH');
  const [script] = readdirSync(home, { recursive: true }).filter((path) => /\.bash$/.test(path));
  expect(readFileSync(join(home, script), 'utf8')).toMatch(/get-task .*--task-id[^]*plugins:link/);
});
