import { expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { exec } from 'node:child_process';
import { cpSync, existsSync, lstatSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { agentOf, useTenant } from '../support/harness.js';
import { copyPackage, doMainJob, expectLateJobs, run, useFolders } from '../support/programs.js';

// These install from the registry that npm is set to, through its cache.

const tenant = useTenant();
const folder = useFolders();
const INSTALL_MS = 400_000;
const LIBRARY_USAGE = `
import { createSuppa, z } from 'suppa-mcp-2';
import { ZodString } from 'zod';
const suppa = createSuppa();
const { value } = await suppa.call('query', { sql: 'select id from Tasks where id = 1' });
const file_path = 'node_modules/suppa-mcp-2/examples/templates/invoice.docx';
const readsFiles = (await suppa.call('read_file', { file_path })).value.includes('{company.name}');
console.log(JSON.stringify({ sharesZod: z.ZodString === ZodString, value, readsFiles }));`;
const shell = async (command, options) => (await promisify(exec)(command, options)).stdout;

/** A cache of its own for npx, which shares npm's downloads. */
async function npmPlace() {
  const [cwd, cache] = [folder(), folder()];
  const downloads = join((await shell('npm config get cache')).trim(), '_cacache');
  if (existsSync(downloads)) symlinkSync(downloads, join(cache, '_cacache'), 'junction');
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^npm_(package|lifecycle|config_(local_)?prefix)|^INIT_CWD|^NODE_OPTIONS/.test(name),
  );
  const npm = {
    npm_config_cache: cache,
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  return {
    cwd,
    env: { ...Object.fromEntries(inherited), ...npm, ...tenant.variables(), SUPPA_MCP_HOME: cwd },
  };
}

async function tarball() {
  // From a copy with no `prepare`, which would rebuild under the other tests.
  const cwd = copyPackage(folder());
  await shell('npm pkg delete scripts.prepare', { cwd });
  return join(cwd, (await shell('npm pack --silent', { cwd })).trim());
}

async function repository() {
  const cwd = folder();
  for (const name of readdirSync('.').filter(
    (one) => !/^(node_modules|dist|coverage|\.git|\.cache|\.env)$/.test(one),
  ))
    cpSync(name, join(cwd, name), { recursive: true });
  await shell(
    'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm Copy',
    { cwd },
  );
  return `git+${pathToFileURL(cwd).href}`;
}

test.each([
  ['npm pack', tarball],
  ['a git URL', repository],
])(
  'from %s, npx starts the server, the command, its plugins and the gate',
  async (_name, source) => {
    const place = await npmPlace();
    const client = new Client({ name: 'test', version: '1' });
    const spec = (await source()).replace(/^(?!git)/, 'file:');
    const allowed = spec.startsWith('git') ? ['--allow-git=root'] : [];
    const args = ['-y', ...allowed, spec];
    await client.connect(
      new StdioClientTransport({ command: 'npx', args, stderr: 'ignore', ...place }),
      { timeout: INSTALL_MS },
    );
    expect(await doMainJob(agentOf(client))).toMatchObject({ priority: { value: 'high' } });
    await expectLateJobs(agentOf(client));
    await client.close();

    const npx = join(place.env.npm_config_cache, '_npx');
    const modules = join(npx, readdirSync(npx)[0], 'node_modules');
    const suppa = (words) => shell(`"${join(modules, '.bin', 'suppa')}" ${words}`, place);
    await suppa(
      `plugins link --no-install "${join(modules, 'suppa-mcp-2/examples/suppa-plugin-snooze')}"`,
    );
    expect(JSON.parse(await suppa('snooze-task --task-id 1 --confirm'))).toHaveProperty('deadline');
    const entry = await suppa('init --host cursor --dry-run --config mcp.json');
    expect(entry).toContain('npx');
    expect(JSON.parse(entry).entry.args).toEqual(expect.arrayContaining(allowed));
    expect(entry).not.toContain('_npx');
    const gate = join(
      modules,
      'suppa-mcp-2/skills/suppa-entity-code/scripts/validate-suppa-schema.mjs',
    );
    expect(await run(gate, [folder()], { cwd: place.cwd })).toMatchObject({ code: 0 });
  },
  INSTALL_MS,
);

/** As `du` counts it: in whole blocks of 4 KB. */
const megabytesIn = (root) =>
  readdirSync(root, { recursive: true })
    .map((path) => Math.ceil(lstatSync(join(root, path)).size / 4096) * 4096)
    .reduce((sum, size) => sum + size) /
  2 ** 20;

test(
  'an install is under 33 MB, and has all that the types, the library and `plugins install` need',
  async () => {
    const place = await npmPlace();
    const modules = join(place.cwd, 'node_modules');
    writeFileSync(join(place.cwd, 'package.json'), '{"type":"module"}');
    await shell(`npm install "${await tarball()}"`, place);
    expect(megabytesIn(modules)).toBeLessThan(33);

    cpSync('test/e2e/typed-usage.ts', join(place.cwd, 'usage.ts'));
    const flags = `--noEmit --strict --module nodenext --types node --typeRoots`.split(' ');
    const checking = [...flags, resolve('node_modules/@types'), 'usage.ts'];
    expect(await run(resolve('node_modules/typescript/bin/tsc'), checking, place)).toMatchObject({
      code: 0,
      stdout: '',
    });

    writeFileSync(join(place.cwd, 'usage.js'), LIBRARY_USAGE);
    expect((await run('usage.js', [], place)).json()).toEqual({
      sharesZod: true,
      value: [{ id: 1 }],
      readsFiles: true,
    });

    const suppa = (words) => shell(`"${join(modules, '.bin', 'suppa')}" ${words}`, place);
    const example = join(modules, 'suppa-mcp-2/examples/suppa-plugin-snooze');
    await suppa(`plugins install "${pathToFileURL(example).href}"`);
    expect(JSON.parse(await suppa('snooze-task --task-id 1 --confirm'))).toHaveProperty('deadline');
  },
  INSTALL_MS,
);
