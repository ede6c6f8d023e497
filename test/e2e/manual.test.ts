import { expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { createSuppa } from '../../src/index.js';
import { startSandbox } from '../../src/sandbox/index.js';
import { useTenant } from '../support/harness.js';
import { bin, childEnv, useFolders } from '../support/programs.js';

const tenant = useTenant({ now: () => new Date(), rows: 40 });
const folder = useFolders();
const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const tokensOf = (page) => new MarkdownIt({ html: true }).parse(readFileSync(page, 'utf8'), {});

/** Of a `console` block, only what follows a prompt. */
const commandsIn = ({ info, content }) =>
  info === 'sh'
    ? content
    : [...content.matchAll(/^\$ ((?:.*\\\n)*.*)/gm)].map(([, command]) => command).join('\n');

/** A page's shell examples as one script. `<!-- not run: why -->` leaves the next block out. */
function scriptOf(page) {
  return tokensOf(page)
    .filter(({ type, info }, at, tokens) => {
      const isLeftOut = /^<!-- not run: \w/.test(tokens[at - 1]?.content ?? '');
      return type === 'fence' && ['sh', 'console'].includes(info) && !isLeftOut;
    })
    .map(commandsIn)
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

/** A folder with the clone's examples, and the programs as `npm link` would name them. */
function workplace() {
  const [cwd, home] = [folder(), folder()];
  cpSync('examples', join(cwd, 'examples'), { recursive: true });
  mkdirSync(join(home, 'bin'));
  for (const name of ['suppa', 'suppa-mcp-2', 'suppa-entity-guards'])
    symlinkSync(bin(name), join(home, 'bin', name));
  const variables = {
    ...tenant.variables(),
    SUPPA_MCP_HOME: home,
    PATH: [join(home, 'bin'), process.env.PATH].join(delimiter),
    // An example that names a real tenant by mistake then reaches nothing.
    HTTPS_PROXY: 'http://127.0.0.1:9',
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
