import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, posix, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, transform } from 'esbuild';
import { sourceFacts } from './import-typescript.js';
import { licencesOf } from './licences.js';
import { mergeChunks } from './merge-chunks.js';
import { describePlugins, pluginEntries } from './oclif-plugins.js';

const PROGRAMS = 'dist/programs';
const COMPILER = 'dist/typescript';
const CARD_PAGE = 'src/adapters/driving/mcp/card-page';
/** Bundled CommonJS packages still call require(). One package has a `process` of its own. */
const BANNER =
  "const require=globalThis.process.getBuiltinModule('node:module').createRequire(import.meta.url);";
const ENTRIES = 'mcp/mcp-main cli/cli-main cli/cli-commands cli/cli-help guards-main'.split(' ');

/** What the libraries would load at every start, and the programs never use. */
function leaveOut({ onLoad }) {
  onLoad({ filter: /ajv-provider\.js$/ }, () => ({
    contents: 'export class AjvJsonSchemaValidator {}',
  }));
  onLoad({ filter: /server.dist.shimsNode\.mjs$/ }, () => ({
    contents: 'export class DefaultJsonSchemaValidator {}; export const { process } = globalThis;',
  }));

  onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({
    contents: "export { default as en } from './en.js';",
  }));
}

/**
 * An `import` of a built-in module runs all its getters, which load what it otherwise loads on
 * demand. Each importer gets a stand-in of its own, since a shared one would be one more chunk.
 */
function requireBuiltIns({ onResolve, onLoad }) {
  onResolve({ filter: /^node:(fs|process|util)$/ }, ({ path, importer }) => ({
    namespace: 'built-in',
    path: `${path} ${relative('.', importer)}`,
    pluginData: path,
  }));
  onLoad({ filter: /./, namespace: 'built-in' }, ({ pluginData }) => ({
    contents: `module.exports = process.getBuiltinModule('${pluginData}');`,
  }));
}

/** jq ships compressed, at a third of its size, so the bundle hands it to the library. */
function unpackJq({ onResolve, onLoad }) {
  onResolve({ filter: /^jq-wasm$/, namespace: 'file' }, () => ({ namespace: 'jq', path: 'jq' }));
  onLoad({ filter: /./, namespace: 'jq' }, () => ({
    resolveDir: '.',
    contents: `
      import { readFileSync } from 'node:fs';
      import { gunzipSync } from 'node:zlib';
      import { JqError, loadJq as load } from 'jq-wasm';
      const file = new URL('jq.wasm.gz', import.meta.url);
      const loadJq = () => load({ wasmBinary: gunzipSync(readFileSync(file)) });
      export { JqError, loadJq };`,
  }));
}

const shortened = new Map();

/** Shortens the local names in each file, which is what keeps an install under its size. */
function shortenLocals({ onLoad }) {
  onLoad({ filter: /\.([cm]?js|ts)$/, namespace: 'file' }, ({ path }) => {
    // oidc-provider knows its models by their class names, which a bundler is free to change.
    const keepNames = /oidc-provider.lib/.test(path);
    const options = {
      minifyIdentifiers: true,
      keepNames,
      loader: path.endsWith('.ts') ? 'ts' : 'js',
    };
    if (!shortened.has(path)) shortened.set(path, transform(readFileSync(path), options));
    return shortened.get(path).then(({ code }) => ({ contents: code }));
  });
}

/** The compiler is as large as all the rest, so the programs and the library share one copy. */
function shareCompiler({ onResolve }) {
  onResolve({ filter: /^typescript$/ }, () => ({
    path: '../typescript/typescript.cjs',
    external: true,
  }));
}

const common = { bundle: true, platform: 'node', target: 'node20.19', metafile: true };

function esModules({ external, plugins, ...options }) {
  return build({
    ...common,
    splitting: true,
    format: 'esm',
    // Names are kept, for stack traces, and lines short, since Node prints the one that threw.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    mainFields: ['module', 'main'],
    // The keyring is native.
    external: ['@napi-rs/keyring', ...external],
    plugins: [shareCompiler, ...plugins, shortenLocals].map((setup) => ({
      name: setup.name,
      setup,
    })),
    // Bundled CommonJS packages still expect it.
    define: { __filename: 'import.meta.url' },
    ...options,
  });
}

/** The programs carry their dependencies: a few files load much faster than hundreds. */
async function programs() {
  const outdir = 'dist/unmerged';
  const entryPoints = [
    ...ENTRIES.map((path) => ({ in: `src/main/${path}.ts`, out: basename(path) })),
    ...pluginEntries(),
  ];
  const result = await esModules({
    outdir,
    entryPoints,

    // oclif would use these to run commands from TypeScript sources.
    external: ['ts-node', 'tsx'],
    plugins: [leaveOut, unpackJq, requireBuiltIns],
  });
  const input = entryPoints.map(({ out }) => [posix.normalize(out), `${outdir}/${out}.js`]);
  await mergeChunks(Object.fromEntries(input), { dir: PROGRAMS, banner: BANNER });
  rmSync(outdir, { recursive: true });
  const jq = readFileSync('node_modules/jq-wasm/dist/build/jq.wasm');
  writeFileSync(`${PROGRAMS}/jq.wasm.gz`, gzipSync(jq));
  return result;
}

/** zod stays outside, so that the library shares one copy with its user. */
function library() {
  return esModules({
    outdir: 'dist/library',
    entryPoints: ['src/index.ts'],
    banner: { js: BANNER },
    external: ['zod'],
    plugins: [],
  });
}

function compiler() {
  // The entity-code gate reads the SDK's typings with these, which the compiler seeks beside itself.
  for (const name of ['es5', 'decorators', 'decorators.legacy'])
    cpSync(`node_modules/typescript/lib/lib.${name}.d.ts`, `${COMPILER}/lib.${name}.d.ts`);
  return build({
    ...common,
    entryPoints: ['node_modules/typescript/lib/typescript.js'],
    outfile: `${COMPILER}/typescript.cjs`,
    packages: 'external',
    minify: true,
  });
}

/** A host loads one document and lets it fetch nothing, so the script and the styles go inside. */
async function writeCard() {
  const result = await build({
    entryPoints: [`${CARD_PAGE}/main.tsx`, `${CARD_PAGE}/style.css`],
    outdir: PROGRAMS,
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
    target: 'es2023',
    plugins: [{ name: 'leaveOut', setup: leaveOut }],
  });
  const [script, style] = ['.js', '.css'].map(
    (end) => result.outputFiles.find(({ path }) => path.endsWith(end)).text,
  );
  const page = readFileSync(`${CARD_PAGE}/page.html`, 'utf8').replace(
    '<!-- bundle -->',
    () => `<style>${style}</style><script type="module">${script}</script>`,
  );
  writeFileSync(`${PROGRAMS}/card.html.gz`, gzipSync(page));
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
const bundles = await Promise.all([programs(), library(), compiler()]);
bundles.push(await writeCard());
describePlugins(PROGRAMS);
await writeListing();
writeFileList();
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licencesOf(bundles.map(({ metafile }) => metafile)));
if (!process.argv.includes('--no-types')) await (await import('./types.js')).writeTypes();
