import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, transform } from 'esbuild';
import { sourceFacts } from './import-typescript.js';
import { warmUp } from './warm-up.js';

const common = {
  entryNames: '[name]',
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
};
const inMain = (...names) => names.map((name) => `src/main/${name}.ts`);

/** What the libraries would load at every start, and the programs never use. */
function leaveOut({ onLoad }) {
  onLoad({ filter: /ajv-provider\.js$/ }, () => ({
    contents: 'export class AjvJsonSchemaValidator {}',
  }));
  onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
    contents: "export { default as en } from './en.js';",
  }));
}

/** The programs carry their dependencies: a few files load much faster than hundreds. */
const bundled = {
  ...common,
  minifyWhitespace: true,
  minifySyntax: true,
  mainFields: ['module', 'main'],
  // The keyring is native, and the compiler reads its own files. oclif would use the others to run commands from TypeScript sources.
  external: ['@napi-rs/keyring', 'typescript', 'ts-node', 'tsx'],
  plugins: [{ name: 'leave-out', setup: leaveOut }],
};

function esModules(outdir, entryPoints) {
  return build({
    ...bundled,
    outdir,
    entryPoints,
    // Bundled CommonJS packages still expect __filename and require().
    define: { __filename: 'import.meta.url' },
    banner: {
      js: "import{createRequire as __req}from'node:module';const require=__req(import.meta.url);",
    },
  });
}

/** esbuild splits only ES modules, and only a script can have a bytecode cache: see bin/lib/load.cjs. */
async function asScript(text) {
  const { code } = await transform(text, {
    format: 'cjs',
    minifyWhitespace: true,
    legalComments: 'eof',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
  });
  // As ASCII, the source takes one byte a character in memory. Only patterns and comments are not.
  const ascii = code.replace(
    /[^\0-\x7f]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `(function(module,require,__filename){"use strict";${ascii}\n})`;
}

async function programs() {
  const outdir = 'dist/programs';
  const { outputFiles } = await build({
    ...bundled,
    outdir,
    entryPoints: inMain('mcp/mcp-main', 'cli/cli-main'),
    write: false,
  });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, await asScript(text));
  // Computed now, so that the server can list its tools without loading any of them.
  const { listTools, CATALOG } = await sourceFacts();
  writeFileSync(`${outdir}/tools.json`, JSON.stringify(listTools(CATALOG)));
  writeFileSync(
    `${outdir}/files.json`,
    JSON.stringify(['tools.json', ...outputFiles.map(({ path }) => basename(path))]),
  );
}

/** The library leaves its dependencies outside, so that it shares one zod with its user. */
function library() {
  return build({
    ...common,
    outdir: 'dist/library',
    entryPoints: ['src/index.ts'],
    packages: 'external',
  });
}

function types() {
  // `npm run check` does the checking.
  const flags = ['--noCheck', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  // To stderr: under npx, an install shares its stdout with JSON-RPC.
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags], {
    stdio: [0, 2, 2],
  });
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  programs(),
  esModules('dist/cli', inMain('cli/cli-oclif', 'cli/cli-commands', 'cli/cli-help')),
  esModules('dist/guards', inMain('guards-main')),
  library(),
]);
await warmUp();
if (!process.argv.includes('--no-types')) types();
