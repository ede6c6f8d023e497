import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { createScriptTransformer } from '@jest/transform';
import { build } from 'esbuild';
import { compiledPath } from './compiled.js';

const filesIn = (folders, ending) =>
  folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((path) => path.endsWith(ending))
      .map((path) => join(folder, path)),
  );

function write(path, text) {
  mkdirSync(dirname(compiledPath(path)), { recursive: true });
  writeFileSync(compiledPath(path), text);
}

/** Each write takes locks and flushes its journal, which is much quicker in memory. */
function makeHomes() {
  const homes = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'suppa-homes-'));
  process.env.TEST_HOMES = homes;
  process.once('exit', () => rmSync(homes, { recursive: true, force: true }));
}

const isThread = (path) => path.endsWith('-worker.ts');

/** Each query and each document starts a thread, which would load its libraries file by file. */
const bundleThread = (path) =>
  build({
    entryPoints: [path],
    outdir: dirname(compiledPath(path)),
    bundle: true,
    splitting: true,
    chunkNames: 'thread-[hash]',
    platform: 'node',
    mainFields: ['module', 'main'],
    format: 'esm',
    banner: {
      js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
    },
  });

async function compileProduct() {
  const files = filesIn(['src'], '.ts');
  await Promise.all(files.filter(isThread).map(bundleThread));
  await build({
    entryPoints: files.filter((path) => !isThread(path)),
    outdir: compiledPath('src'),
    outbase: 'src',
    format: 'esm',
    target: 'node20.19',
    sourcemap: 'inline',
    sourcesContent: false,
  });
  cpSync(
    'node_modules/@sqlite.org/sqlite-wasm/dist/sqlite3.wasm',
    compiledPath('src/adapters/driven/sqlite/sqlite3.wasm'),
  );
}

async function compileTests(config) {
  const transformer = await createScriptTransformer(config);
  const options = {
    supportsStaticESM: true,
    supportsDynamicImport: true,
    supportsTopLevelAwait: true,
  };
  for (const path of filesIn(['test', 'contracts', 'fixtures'], '.ts'))
    write(path, (await transformer.transformAsync(resolve(path), options)).code);
  for (const path of filesIn(['test/support', 'scripts'], '.js')) write(path, readFileSync(path));
  write('node_modules/@jest/globals/package.json', '{"type": "module", "main": "globals.js"}');
  write('node_modules/@jest/globals/globals.js', readFileSync('test/support/jest/globals.js'));
}

/** Compiles the product and the tests once for the whole run, file by file, for the workers to load. */
export default async function setUp(_globalConfig, config) {
  makeHomes();
  rmSync(compiledPath('.'), { recursive: true, force: true });
  await Promise.all([compileProduct(), compileTests(config)]);
}
