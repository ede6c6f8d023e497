import { expect, test } from '@jest/globals';
import { cpSync, existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { agentOf, useTenant } from '../support/harness.js';
import { copyPackage, doMainJob, run, useFolders } from '../support/programs.js';

// These install from the registry that npm is set to, through its cache.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { exec } from 'node:child_process';
import { promisify } from 'node:util';

const tenant = useTenant();
const folder = useFolders();
const INSTALL_MS = 400_000;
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
    await client.connect(
      new StdioClientTransport({ command: 'npx', args: ['-y', spec], stderr: 'ignore', ...place }),
      { timeout: INSTALL_MS },
    );
    expect(await doMainJob(agentOf(client))).toMatchObject({ priority: { value: 'high' } });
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
    expect(entry).not.toContain('_npx');
    const gate = join(
      modules,
      'suppa-mcp-2/skills/suppa-entity-code/scripts/validate-suppa-schema.mjs',
    );
    expect(await run(gate, [folder()], { cwd: place.cwd })).toMatchObject({ code: 0 });
  },
  INSTALL_MS,
);
