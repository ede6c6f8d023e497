import { parse as parseToml } from '@decimalturn/toml-patch';
import { expect, test } from '@jest/globals';
import { parse } from 'jsonc-parser';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useTenant } from '../support/harness.js';
import { bin, run, useFolders, withServer } from '../support/programs.js';
import { writeTree } from '../support/sample-app.js';

const tenant = useTenant();
const folder = useFolders();
const init = (cwd, ...flags) =>
  run(bin('suppa'), ['init', ...flags], {
    cwd,
    env: { SUPPA_BASE_URL: tenant.sandbox.url, SUPPA_API_KEY: tenant.sandbox.token },
  });

test.each([
  ['claude-desktop', 'mcpServers'],
  ['claude-code', 'mcpServers'],
  ['cursor', 'mcpServers'],
  ['vscode', 'servers'],
  ['gemini', 'mcpServers'],
])('%s gets an entry with no token in it', async (host, section) => {
  const home = folder();
  const { path } = (await init(home, '--host', host)).json();
  expect(path.startsWith(home)).toBe(true);
  const { command, args, env } = JSON.parse(readFileSync(path, 'utf8'))[section].suppa;
  expect([command, args]).toEqual([process.execPath, [bin('suppa-mcp-2')]]);
  const values = Object.entries(env).filter(([name, value]) => value !== `$${name}`);
  expect(Object.fromEntries(values)).toEqual({
    SUPPA_BASE_URL: tenant.sandbox.url,
    SUPPA_CREDENTIAL_STORE: 'file',
  });
});

test('everything else in the file stays, and a dry run or a second run changes nothing', async () => {
  const home = folder();
  const path = join(home, 'mcp.json');
  const text =
    '\uFEFF{\r\n\t// Мої сервери\r\n\t"servers": {\r\n\t\t"other": { "command": "x" },\r\n\t\t"suppa": { "command": "old", "env": { "SUPPA_TOOLSETS": "tasks", "SUPPA_API_KEY": "their-own" } },\r\n\t},\r\n}';
  writeFileSync(path, text);
  const flags = ['--host', 'vscode', '--config', path];
  expect((await init(home, ...flags, '--dry-run')).stdout).not.toContain('their-own');
  expect(readFileSync(path, 'utf8')).toBe(text);
  await init(home, ...flags);
  const after = readFileSync(path, 'utf8');
  expect(after).toContain('\t// Мої сервери\r\n');
  expect(parse(after).servers).toMatchObject({
    other: { command: 'x' },
    suppa: {
      command: process.execPath,
      env: { SUPPA_TOOLSETS: 'tasks', SUPPA_API_KEY: 'their-own' },
    },
  });
  expect((await init(home, ...flags)).json().changed).toBe(false);
});

test.each([
  '{"mcpServers": {"a": ',
  '{"mcpServers": []}',
  '{"mcpServers": {"suppa": {"url": "x"}}}',
])('%s is left as it is', async (text) => {
  const home = folder();
  writeFileSync(join(home, '.claude.json'), text);
  expect((await init(home, '--host', 'claude-code')).code).toBe(2);
  expect(readFileSync(join(home, '.claude.json'), 'utf8')).toBe(text);
});

test("codex gets a table at the end of its file, which passes the proxy's variables on", async () => {
  const home = folder();
  const own = '# Мої\r\nmodel = "x" # why\r\n\r\n[mcp_servers.other]\r\ncommand = \'y\'\r\n';
  writeTree(home, { '.codex/config.toml': own });
  const after = readFileSync((await init(home, '--host', 'codex')).json().path, 'utf8');
  expect(after.startsWith(`${own}\r\n[mcp_servers.suppa]\r\n`)).toBe(true);
  expect(parseToml(after).mcp_servers.suppa).toEqual({
    command: process.execPath,
    args: [bin('suppa-mcp-2')],
    env_vars: expect.arrayContaining(['HTTPS_PROXY', 'NO_PROXY', 'NODE_EXTRA_CA_CERTS']),
    env: { SUPPA_BASE_URL: tenant.sandbox.url, SUPPA_CREDENTIAL_STORE: 'file' },
  });
});

test('gemini is asked for the variables that it hides, and keeps a value of its own', async () => {
  const home = folder();
  const own = { mcpServers: { suppa: { command: 'x', env: { NO_PROXY: 'mine' } } } };
  writeTree(home, { '.gemini/settings.json': JSON.stringify(own) });
  const { path } = (await init(home, '--host', 'gemini')).json();
  expect(JSON.parse(readFileSync(path, 'utf8')).mcpServers.suppa.env).toMatchObject({
    HTTPS_PROXY: '$HTTPS_PROXY',
    DBUS_SESSION_BUS_ADDRESS: '$DBUS_SESSION_BUS_ADDRESS',
    NO_PROXY: 'mine',
    SUPPA_BASE_URL: tenant.sandbox.url,
  });
});

test("an entry for the sandbox stands beside the tenant's, and works", async () => {
  const cwd = folder();
  await init(cwd, '--host', 'claude-code');
  const { path } = (await init(cwd, '--host', 'claude-code', '--sandbox')).json();
  const servers = JSON.parse(readFileSync(path, 'utf8')).mcpServers;
  expect(Object.keys(servers)).toEqual(['suppa', 'suppa-sandbox']);
  const {
    args: [program, ...args],
    env,
  } = servers['suppa-sandbox'];
  expect((await withServer({ program, args, env, cwd }, (agent) => agent.ok('get_me'))).id).toBe(1);
  expect(tenant.requests).toEqual([]);
});
