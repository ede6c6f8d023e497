import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build } from 'rolldown';
import { PROGRAM_PLUGINS, sharedCompiler, sharedThreads } from './build-plugins.js';
import { sourceFacts } from './import-typescript.js';
import { licencesOf } from './licences.js';
import { describePlugins, pluginEntries } from './oclif-plugins.js';
import { groupsByStart } from './start-chunks.js';

const PROGRAMS = 'dist/programs';
const COMPILER = 'dist/typescript';
const CARD_PAGE = 'src/adapters/driving/mcp/card-page';
const ENTRIES = 'mcp/mcp-main cli/cli-main cli/cli-commands cli/cli-help guards-main'.split(' ');

/** Each is started by its name, from a file beside it. */
const WORKERS = {
  'xls-worker': 'src/adapters/driven/tables/xls-worker.ts',
  'sqlite-worker': 'src/adapters/driven/sqlite/sqlite-worker.ts',
  'document-worker': 'src/adapters/driven/documents/document-worker.ts',
};

function esModules({ external, plugins, output, ...options }) {
  return build({
    platform: 'node',
    // The keyring is native.
    external: ['@napi-rs/keyring', ...external],
    resolve: { mainFields: ['module', 'main'] },
    // Bundled CommonJS packages still expect it.
    transform: { target: 'node20.19', define: { __filename: 'import.meta.url' } },
    // depd, which the OAuth library uses, has an eval. The library imports the whole catalogue.
    checks: { eval: false, ineffectiveDynamicImport: false },
    // jsonc-parser fills tables for its formatter when it loads, also where only its parser is used.
    treeshake: { moduleSideEffects: [{ test: /jsonc-parser/, sideEffects: false }] },
    plugins: [sharedCompiler, ...plugins],
    ...options,
    output: {
      comments: false,
      // Stack traces need the top-level names, and oidc-provider knows its models by their class names.
      minify: {
        compress: { keepNames: { class: true, function: false } },
        mangle: { toplevel: false, keepNames: { class: true, function: false } },
      },
      ...output,
    },
  });
}

/** The programs carry their dependencies: a few files load much faster than hundreds. */
async function programs() {
  const options = {
    input: Object.fromEntries([
      ...ENTRIES.map((path) => [basename(path), `src/main/${path}.ts`]),
      ...pluginEntries(),
      ...Object.entries(WORKERS),
    ]),
    // oclif would use these to run commands from TypeScript sources.
    external: ['ts-node', 'tsx'],
    plugins: PROGRAM_PLUGINS,
  };
  const trial = await esModules({ ...options, write: false, output: { minify: false } });
  const codeSplitting = groupsByStart(trial.output);
  // jq-wasm looks for its program there.
  cpSync('node_modules/jq-wasm/dist/build/jq.wasm', `${PROGRAMS}/build/jq.wasm`);
  // SQLite looks for its program beside its worker.
  cpSync('node_modules/@sqlite.org/sqlite-wasm/dist/sqlite3.wasm', `${PROGRAMS}/sqlite3.wasm`);
  return esModules({
    ...options,
    preserveEntrySignatures: 'allow-extension',
    output: { dir: PROGRAMS, codeSplitting },
  });
}

/** zod stays outside, so that the library shares one copy with its user. */
function library() {
  return esModules({
    input: { index: 'src/index.ts' },
    external: [/^zod(\/|$)/],
    plugins: [sharedThreads],
    output: { dir: 'dist/library' },
  });
}

function compiler() {
  // The entity-code gate reads the SDK's typings with these, which the compiler seeks beside itself.
  for (const name of ['es5', 'decorators', 'decorators.legacy'])
    cpSync(`node_modules/typescript/lib/lib.${name}.d.ts`, `${COMPILER}/lib.${name}.d.ts`);
  return build({
    input: resolve('node_modules/typescript/lib/typescript.js'),
    platform: 'node',
    external: ['source-map-support'],
    output: { file: `${COMPILER}/typescript.cjs`, format: 'cjs', minify: true },
  });
}

/** A host loads one document and lets it fetch nothing, so the script and the styles go inside. */
async function writeCard() {
  const result = await build({
    input: `${CARD_PAGE}/main.tsx`,
    platform: 'browser',
    transform: { target: 'es2023' },
    write: false,
    output: { minify: true, codeSplitting: false },
  });
  const style = readFileSync(`${CARD_PAGE}/style.css`, 'utf8');
  const page = readFileSync(`${CARD_PAGE}/page.html`, 'utf8').replace(
    '<!-- bundle -->',
    () => `<style>${style}</style><script type="module">${result.output[0].code}</script>`,
  );
  mkdirSync(PROGRAMS, { recursive: true });
  writeFileSync(`${PROGRAMS}/card.html`, page);
  return result;
}

/** Computed now, so that the server can list its tools without loading any of them. */
async function writeListing() {
  const { listTools, CATALOG } = await sourceFacts();
  writeFileSync(`${PROGRAMS}/tools.json`, JSON.stringify(listTools(CATALOG)));
}

/** What each start checks for: see bin/lib/start.js. */
function writeFileList() {
  const files = { programs: readdirSync(PROGRAMS), typescript: readdirSync(COMPILER) };
  writeFileSync(`${PROGRAMS}/files.json`, JSON.stringify(files));
}

rmSync('dist', { recursive: true, force: true });
const types = process.argv.includes('--no-types') ? undefined : await import('./types.js');
const [bundles] = await Promise.all([
  Promise.all([programs(), library(), compiler(), writeCard()]),
  types?.emitDeclarations(),
]);
describePlugins(PROGRAMS);
await writeListing();
writeFileList();
const bundled = bundles.flatMap(({ output }) => output).flatMap(({ moduleIds = [] }) => moduleIds);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licencesOf(bundled));
await types?.writeTypes();
