import { parse } from '@decimalturn/toml-patch';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { TOML_CONFIG } from '../../../../src/adapters/driving/cli/config-toml.js';
import { addToHost } from '../../../../src/adapters/driving/cli/host-config.js';
import { useFolders } from '../../../support/programs.js';
import { writeTree } from '../../../support/sample-app.js';

const folder = useFolders();
const launch = { command: "C:\\Users\\Д'Артаньян\\node.exe", args: ['a "b"'], env: { URL: 'u' } };
const add = (host, path, name = 'suppa') =>
  addToHost({ host, name, path, launch, isDryRun: false });
const fileWith = (text) => join(writeTree(folder(), { config: text }), 'config');

describe("Codex's file", () => {
  test.each([
    '',
    '# only a comment',
    'big = 9007199254740993 # kept\nf = 1.0\nday = 2026-01-02\n[projects."C:\\\\a"]\ntrust = "yes"',
    'text = """\n[mcp_servers.suppa]\n"""\n',
    'mcp_servers = { other = { command = "x" } } # inline\n',
    'mcp_servers.suppa.command = "x" # dotted\n[next]\na = 1\n',
    '[mcp_servers]\nother.command = "x" # dotted\n',
    '[mcp_servers.suppa.tools.a]\nmode = "prompt" # asks\n',
    '[mcp_servers.suppa] # ours\ncommand = \'old\' # mine\n[mcp_servers.suppa.env]\nK = "1" # key\n[x]\n',
    '[mcp_servers.suppa]\nargs = [\n  "a", # why\n  "b",\n] # after\nenv = { K = "1" }\n',

    '[mcp_servers."suppa"]\nenv_vars = [\n  "A", # why\n  { name = "B" },\n]\n',
  ])('%j keeps its values and comments, and a second run changes nothing', async (text) => {
    const path = fileWith(text);
    await add('codex', path);
    const after = readFileSync(path, 'utf8');
    const own = parse(text);
    const { env_vars: listed = [] } = own.mcp_servers?.suppa ?? {};
    for (const key of ['command', 'args', 'env_vars']) delete own.mcp_servers?.suppa?.[key];
    expect(parse(after)).toMatchObject(own);
    expect(parse(after).mcp_servers.suppa).toMatchObject({
      ...launch,
      env_vars: expect.arrayContaining([...listed, 'HTTPS_PROXY']),
    });
    for (const comment of text.match(/#.*/g) ?? []) expect(after).toContain(comment);
    expect((await add('codex', path)).changed).toBe(false);
  });

  test('any name and any text come back as they were given', () => {
    const text = fc.string({ unit: 'grapheme' });
    fc.assert(
      fc.property(text, text, (name, value) => {
        const values = [{ at: ['command'], value }];
        const after = TOML_CONFIG.withValues('', ['servers', name], values);
        expect(parse(after).servers[name].command).toBe(value);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

test.each([
  ['codex', 'a = 1\nkey = "secret\n', 'line 2 is not TOML'],
  ['codex', '[a]\n[a]\n', 'is not TOML'],
  ['codex', '[[mcp_servers]]\n', 'usual shape'],
  ['codex', '[mcp_servers.suppa]\nargs = [\n  "a", # why\n  "b"]\n', 'args cannot be rewritten'],
  ['codex', '[mcp_servers.suppa]\nurl = "x"\n', 'remote server'],
  ['gemini', '{"mcpServers": {"suppa": {"httpUrl": "x"}}}', 'remote server'],
])('for %s, %j is left as it is', async (host, text, cause) => {
  const path = fileWith(text);
  const { message } = await add(host, path).catch((error) => error);
  expect(message).toContain(cause);
  expect(message).not.toContain('secret');
  expect(readFileSync(path, 'utf8')).toBe(text);
});

describe('Claude Desktop on Windows', () => {
  const FILE = 'Claude/claude_desktop_config.json';
  const [USUAL, PACKAGED, SECOND] = [
    `Roaming/${FILE}`,
    `Local/Packages/Claude_abc/LocalCache/Roaming/${FILE}`,
    `Local/Packages/Claude_xyz/LocalCache/Roaming/${FILE}`,
  ];
  const { platform } = process;
  afterEach(() => {
    jest.restoreAllMocks();
    Object.defineProperty(process, 'platform', { value: platform });
  });
  const beside = (path) => join(path, '../Preferences');

  async function chosenAmong(files) {
    const home = writeTree(folder(), Object.fromEntries(files.map((path) => [path, '{}'])));
    const env = { APPDATA: join(home, 'Roaming'), LOCALAPPDATA: join(home, 'Local') };
    jest.replaceProperty(process, 'env', env);
    Object.defineProperty(process, 'platform', { value: 'win32' });
    return relative(
      home,
      (await addToHost({ host: 'claude-desktop', name: 'suppa', launch, isDryRun: true })).path,
    );
  }

  test.each([
    [[], USUAL],
    [[PACKAGED.replace('Claude_abc', 'Other_abc')], USUAL],
    [[USUAL, PACKAGED], PACKAGED],
    [[beside(PACKAGED)], PACKAGED],
    [[USUAL, beside(PACKAGED)], USUAL],
    [[beside(PACKAGED), SECOND], SECOND],
  ])('among %j, it is %s', async (files, path) => {
    expect(await chosenAmong(files)).toBe(join(path));
  });

  test('between two packages, the user chooses', async () => {
    await expect(chosenAmong([PACKAGED, SECOND])).rejects.toMatchObject({
      next: expect.stringContaining('--config'),
    });
  });
});
