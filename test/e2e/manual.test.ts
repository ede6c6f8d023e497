import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { transformSync } from 'esbuild';
import MarkdownIt from 'markdown-it';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { CATALOG } from '../../src/domain/catalog.js';
import { createSuppa } from '../../src/index.js';
import { startSandbox } from '../../src/sandbox/index.js';
import { VARIABLES } from '../../src/settings/variables.js';
import { useTenant } from '../support/harness.js';
import { bin, childEnv, useFolders } from '../support/programs.js';
import { useShellCommand } from '../support/shell-command.js';

const tenant = useTenant({ now: () => new Date(), rows: 40 });
const folder = useFolders();
const writeCommand = useShellCommand();
// An example that names a real tenant by mistake then reaches nothing.
beforeAll(() => void (process.env.HTTPS_PROXY = 'http://127.0.0.1:9'));
afterAll(() => void delete process.env.HTTPS_PROXY);
const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name.replaceAll('\\', '/')}`),
];
const tokensOf = (page) => new MarkdownIt({ html: true }).parse(readFileSync(page, 'utf8'), {});

/** A TypeScript block is a program. Of a `console` block, only what follows a prompt is run. */
const COMMANDS_IN = {
  sh: (content) => content,
  console: (content) =>
    [...content.matchAll(/^\$ ((?:.*\\\n)*.*)/gm)].map(([, command]) => command).join('\n'),
  ts: (content) =>
    `node --input-type=module <<'EOF'\n${transformSync(content, { loader: 'ts', tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } } }).code}EOF`,
};

/** A page's examples as one script. `<!-- not run: why -->` leaves the next block out. */
function scriptOf(page) {
  return tokensOf(page)
    .filter(({ type, info }, at, tokens) => {
      const isLeftOut = /^\s*<!-- not run: \w/.test(tokens[at - 1]?.content ?? '');
      return type === 'fence' && info in COMMANDS_IN && !isLeftOut;
    })
    .map(({ info, content }) => COMMANDS_IN[info](content))
    .join('\n')
    .replaceAll('\\\n', '')
    .replace(/^(.+?)\s+#.*exits (\d).*$/gm, 'code=0; $1 || code=$?; test $code = $2');
}

/** The tenants that a page calls by these aliases are sandboxes, which the reader has signed in to. */
async function otherTenants(script, env) {
  const aliases = ['staging', 'production'].filter((alias) => script.includes(alias));
  const sandboxes = await Promise.all(aliases.map(() => startSandbox({ rows: 10 })));
  for (const [at, { url, token }] of sandboxes.entries()) {
    const signIn = { tenant: url, alias: aliases[at] };
    await createSuppa({ env }).call('login', signIn, { readToken: async () => token });
  }
  return sandboxes;
}

/** A folder with the clone's examples, and the package and its programs as `npm link` would name them. */
function workplace() {
  const [cwd, home] = [folder(), folder()];
  cpSync('examples', join(cwd, 'examples'), { recursive: true });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/suppa-mcp-2'));
  symlinkSync(resolve('node_modules/zod'), join(cwd, 'node_modules/zod'));
  mkdirSync(join(home, 'bin'));
  for (const name of ['suppa-mcp-2', 'suppa-entity-guards'])
    symlinkSync(bin(name), join(home, 'bin', name));
  writeCommand(join(home, 'bin', 'suppa'));
  const variables = {
    ...tenant.variables(),
    SUPPA_MCP_HOME: home,
    PATH: [join(home, 'bin'), process.env.PATH].join(delimiter),
    HTTPS_PROXY: process.env.HTTPS_PROXY,
  };
  return { cwd, env: childEnv(variables, home) };
}

const inBash = process.platform === 'win32' ? test.skip : test;

inBash.each(PAGES.filter((page) => scriptOf(page) !== ''))(
  'the examples of %s run, in order',
  async (page) => {
    const [script, place] = [scriptOf(page), workplace()];
    const sandboxes = await otherTenants(script, place.env);
    const failure = await new Promise((resolve) => {
      const args = ['-exo', 'pipefail', '-c', script];
      const done = (error, _stdout, trace) => resolve(error && trace.slice(-1500));
      execFile('bash', args, { ...place, maxBuffer: 1e8 }, done).stdin.end();
    });
    await Promise.all(sandboxes.map((sandbox) => sandbox.close()));
    expect(failure).toBeNull();
  },
);

test('every tool and setting that the manual names exists', () => {
  const pages = PAGES.filter((page) => !/CHANGELOG|upgrading/.test(page));
  const text = pages.map((page) => readFileSync(page, 'utf8')).join('\n');
  const real = [
    ...[...CATALOG.map(({ name }) => name), 'find_tools', 'read', 'write', 'save'].map(
      (name) => `suppa_${name}`,
    ),
    ...Object.keys(VARIABLES),
  ];
  const named = new Set(text.match(/\b(suppa_[a-z\d_]+|SUPPA_[A-Z\d_]+)\b/g));
  const isOfAnotherKind = (name) => /^suppa_deals_|^SUPPA_(STAGING_|TOKEN$|V1_TOKEN$)/.test(name);
  expect(named.size).toBeGreaterThan(40);
  expect([...named].filter((name) => !real.includes(name) && !isOfAnotherKind(name))).toEqual([]);
});

const anchorsOf = (page) =>
  tokensOf(page)
    .filter((_token, at, tokens) => tokens[at - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );

test('every link of the manual leads to a page and a heading, and the README names every page', () => {
  const anchors = new Map(PAGES.map((page) => [page, anchorsOf(page)]));
  const links = PAGES.flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
      .filter((link) => !link.includes('://'))
      .map((link) => {
        const [path, anchor] = decodeURI(link).split('#');
        return { page, anchor, to: path ? join(dirname(page), path).replaceAll('\\', '/') : page };
      }),
  );
  expect(
    links.filter(
      ({ to, anchor }) => !existsSync(to) || (anchor && !anchors.get(to)?.includes(anchor)),
    ),
  ).toEqual([]);
  const named = links.filter(({ page }) => page === 'README.md').map(({ to }) => to);
  expect(PAGES.slice(1).filter((page) => !named.includes(page))).toEqual([]);
});
