import { expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { bin, childEnv, run, useFolders } from '../support/programs.js';
import { SAMPLE_APP, writeTree } from '../support/sample-app.js';

const newFolder = useFolders();
const VENDOR = 'src/vendor.entity.ts';
const BAD = { [VENDOR]: SAMPLE_APP[VENDOR].replace('nullable: false', 'nullable: true') };
const SCRIPTS = 'node_modules/suppa-mcp-2/skills/suppa-entity-code/scripts';

function repository(files = {}, { linked = true } = {}) {
  const cwd = writeTree(newFolder(), { ...SAMPLE_APP, '.gitignore': 'node_modules\n', ...files });
  const git = (...args) =>
    spawnSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.invalid', ...args], {
      cwd,
      env: childEnv({}, cwd),
      encoding: 'utf8',
    });
  git('init');
  mkdirSync(join(cwd, 'node_modules'));
  if (linked) symlinkSync(resolve('.'), join(cwd, 'node_modules/suppa-mcp-2'), 'junction');
  const read = (path) => readFileSync(join(cwd, path), 'utf8');
  return {
    cwd,
    git,
    read,
    install: (...flags) => run(bin('suppa-entity-guards'), ['.', ...flags], { cwd }),
  };
}

test('the installed hook blocks a bad commit, even with the fix unstaged, and lets a good one through', async () => {
  const { cwd, git, install } = repository(BAD);
  await install();
  git('add', '-A');
  expect((await run(join(SCRIPTS, 'validate-suppa-schema.mjs'), ['.'], { cwd })).code).toBe(1);
  writeTree(cwd, SAMPLE_APP);
  expect(git('commit', '-m', 'bad')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('W612'),
  });
  expect(git('commit', '-am', 'good').status).toBe(0);
  expect(git('status', '--porcelain').stdout).toBe('');
});

test('an old violation blocks no commit, and one that a commit causes in another file does', async () => {
  const { cwd, git, install } = repository(BAD);
  git('add', '-A');
  git('commit', '-m', 'old');
  await install();
  writeTree(cwd, { [VENDOR]: `// A note.\n${BAD[VENDOR]}` });
  git('add', '-A');
  expect(git('commit', '-m', 'harmless').status).toBe(0);
  git('rm', 'src/orders.module.ts');
  const { status, stderr } = git('commit', '-am', 'unregisters');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/vendor.entity.ts\S+ E301/)]);
  expect(stderr).not.toContain('W612');
  expect(git('status', '--porcelain').stdout).toBe('D  src/orders.module.ts\n');
});

test('it keeps what the repository had, has a dry run, and changes nothing the second time', async () => {
  const own = {
    '.claude/settings.json': '{"model":"x","hooks":{"Stop":[{"hooks":[]}]}}',
    '.gitlab-ci.yml': '# ours\ninclude: base.yml\n',
    'CLAUDE.md': '# Ours\r\n',
    'tools/hooks/pre-commit': '#!/usr/bin/env bash\nexit 0\n',
  };
  const { cwd, git, read, install } = repository(own);
  git('config', 'core.hooksPath', 'tools/hooks');
  expect((await install('--dry-run')).stdout).toContain('Would write CLAUDE.md');
  expect(Object.keys(own).map(read)).toEqual(Object.values(own));
  await install();
  expect(JSON.parse(read('.claude/settings.json'))).toMatchObject({
    model: 'x',
    hooks: { Stop: [{ hooks: [] }, {}], PreToolUse: [{}], PostToolUse: [{}] },
  });
  expect(read('.gitlab-ci.yml')).toMatch(/# ours[^]*- base.yml[^]*suppa-schema-gate.yml/);
  expect(read('tools/hooks/pre-commit')).toMatch(/^#!.*bash\n[^]*hook.mjs commit[^]*exit 0\n$/);
  expect([
    git('config', 'core.hooksPath').stdout,
    existsSync(join(cwd, 'AGENTS.md')),
    read('CLAUDE.md'),
  ]).toEqual(['tools/hooks\n', false, expect.stringMatching(/^# Ours\r\n[^]*stub/)]);
  expect((await install()).stdout).toBe('The guards are in place.\n');
});

test('a hook whose script is missing is refused, and nothing is written', async () => {
  const { cwd, install } = repository({}, { linked: false });
  expect(await install()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('devDependencies'),
  });
  expect(existsSync(join(cwd, '.claude'))).toBe(false);
});

test("Claude Code's hooks give the rules before a write, the findings after it, and refuse to stop once", async () => {
  const { cwd } = repository(BAD);
  const hook = (moment, event) =>
    run(join(SCRIPTS, 'hook.mjs'), [moment], { cwd, input: JSON.stringify(event) });
  const writing = { tool_input: { file_path: VENDOR } };
  expect((await hook('before', writing)).json().hookSpecificOutput.additionalContext).toContain(
    'stub',
  );
  expect(await hook('after', writing)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('W612'),
  });
  const others = [
    hook('after', { tool_input: { file_path: 'README.md' } }),
    hook('stop', {}),
    hook('stop', { stop_hook_active: true }),
  ];
  expect((await Promise.all(others)).map(({ code }) => code)).toEqual([0, 2, 0]);
});

test('an install adds no guards, even to a Suppa application', async () => {
  const { cwd, git } = repository({ 'package.json': '{"dependencies":{"@suppa/sdk":"1"}}' });
  const state = () => [git('status', '--porcelain').stdout, git('config', '--list').stdout];
  const before = state();
  const { code, stdout } = await run(bin('postinstall'), [], { cwd, env: { INIT_CWD: cwd } });
  expect([code, stdout, state()]).toEqual([0, '', before]);
});

test.each([
  ['AGENTS.md', '<!-- suppa-entity-guards: start -->\nOur own notes\n'],
  ['AGENTS.md', 'Our own notes\n<!-- suppa-entity-guards: end -->\n'],
  ['.githooks/pre-commit', '#!/bin/sh\n# suppa-entity-guards: start\nnpm test\n'],
])('%s with half of a managed section is refused and left as it was', async (path, text) => {
  const { read, install } = repository({ [path]: text });
  expect([(await install()).code, (await install()).code, read(path)]).toEqual([2, 2, text]);
});

test('a hook that lost its executable bit gets it back', async () => {
  const { cwd, git, install } = repository(BAD);
  await install();
  chmodSync(join(cwd, '.githooks/pre-commit'), 0o644);
  await install();
  git('add', '-A');
  expect(git('commit', '-m', 'bad').status).toBe(1);
});

test.each([
  ['', 'test'],
  ['stages: [build, test]\n', 'test'],
  ['stages: [.pre, build, deploy]\n', 'build'],
  ['include: stages.yml\n', '.pre'],
  ['include:\n', 'test'],
  ['# include: .gitlab/suppa-schema-gate.yml\n', 'test'],
  ['spec:\n  inputs: {}\n---\nstages: [check]\n', 'check'],
])('the pipeline %j stays valid, with the job in the stage %s', async (pipeline, stage) => {
  const { read, install } = repository({ '.gitlab-ci.yml': pipeline });
  await install();
  const documents = parseAllDocuments(read('.gitlab-ci.yml'));
  const { include } = documents.at(-1).toJS();
  expect(documents).toHaveLength(pipeline.split('---').length);
  expect(include).toContainEqual({ local: '.gitlab/suppa-schema-gate.yml' });
  expect(include).not.toContain(null);
  expect(read('.gitlab/suppa-schema-gate.yml')).toContain(`stage: ${stage}\n`);
  expect((await install()).stdout).toBe('The guards are in place.\n');
});

test.each([
  ['package-lock.json', 'npm ci'],
  ['pnpm-lock.yaml', 'pnpm install'],
  ['yarn.lock', 'yarn install'],
  ['README.md', 'npm install'],
])('beside %s, the GitLab job runs %s', async (lockfile, command) => {
  const { read, install } = repository({ [lockfile]: '' });
  await install();
  expect(read('.gitlab/suppa-schema-gate.yml')).toContain(` ${command} `);
});

test('the script has help, and refuses a second folder that it would not check', async () => {
  const { cwd } = repository(BAD);
  const gate = (...args) => run(join(SCRIPTS, 'validate-suppa-schema.mjs'), args, { cwd });
  expect(await gate('--help')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--no-strict'),
  });
  expect((await gate('node_modules', 'src')).code).toBe(2);
});

test("the bundled compiler reads the option names in an installed SDK's typings", async () => {
  const cwd = writeTree(repository().cwd, {
    'node_modules/@suppa/sdk/index.d.ts':
      'export declare function Entity(options: Partial<{ onlyThis: string }>): ClassDecorator;',
  });
  const { stdout } = await run(join(SCRIPTS, 'validate-suppa-schema.mjs'), ['.'], { cwd });
  // Only the compiler's own typings say what Partial is. Without them, our table would pass the code.
  expect(stdout).toMatch(/ E\d+ /);
});
