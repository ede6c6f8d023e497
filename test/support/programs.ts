import { afterAll, expect } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { agentOf } from './harness.js';
import { ISOLATION } from './isolation.js';

export const bin = (name) => resolve(`bin/${name}.js`);

/** Makes empty folders that are removed after the test file. */
export function useFolders() {
  const root = mkdtempSync(join(tmpdir(), 'suppa-test-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return () => mkdtempSync(join(root, 'f-'));
}

/** The child gets none of the developer's own settings, so it cannot reach their tenant. */
export function childEnv(variables, home) {
  const { PATH, SystemRoot } = process.env;
  return { PATH, SystemRoot, HOME: home, USERPROFILE: home, ...ISOLATION, ...variables };
}

export function start(program, args, { env = {}, cwd }) {
  return spawn(process.execPath, [program, ...args], { env: childEnv(env, cwd), cwd });
}

export const outcomeOf = (code, stdout, stderr) => ({
  code,
  stdout,
  stderr,
  json: () => JSON.parse(stdout),
  error: () => JSON.parse(stderr).error,
});

export async function run(program, args, { env = {}, cwd, input = '' }) {
  const child = start(program, args, { env, cwd });
  child.stdin.on('error', () => undefined).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  return outcomeOf(code, stdout, stderr);
}

/** The built server behind a real client, for as long as `use` runs. */
export async function withServer({ program = bin('suppa-mcp-2'), args = [], env = {}, cwd }, use) {
  const client = new Client({ name: 'test', version: '1' });
  const launch = {
    command: process.execPath,
    args: [program, ...args],
    cwd,
    stderr: 'ignore',
  };
  await client.connect(new StdioClientTransport({ ...launch, env: childEnv(env, cwd) }));
  return use(agentOf(client)).finally(() => client.close());
}

export async function until(condition) {
  while (!(await condition())) await setTimeout(20);
}

export const jsonLines = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** Copies what the package ships, with no dependencies. */
export function copyPackage(to) {
  const { files } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const path of ['package.json', ...files]) cpSync(path, join(to, path), { recursive: true });
  return to;
}

/** The main job, as an agent does it. Gives the task as it ends. */
export async function doMainJob(agent) {
  const { id } = await agent.ok('create_task', { title: 'Підготувати звіт', assignee: 'me' });
  const { preview_id } = await agent.ok('update_task', { task_id: id, priority: 'high' });
  await agent.ok('update_task', { task_id: id, priority: 'high', confirm: true, preview_id });
  return agent.ok('get_task', { task_id: id });
}

/** The jobs that load a thread or a program late, which an install could lack. */
export async function expectLateJobs({ ok }) {
  expect(await ok('query', { sql: 'select count(*) as n from Companies' })).toEqual([{ n: 6 }]);
  const file_path = resolve('examples/templates/invoice.docx');
  expect(await ok('read_file', { file_path })).toContain('{company.name}');
  expect(await ok('create_backup', { entity_names: 'Companies' })).toMatchObject({
    complete: true,
  });
}
