import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { COMPILED } from './compiled.cjs';

const SOURCES = readdirSync('src', { recursive: true })
  .filter((path) => path.endsWith('.ts'))
  .map((path) => join('src', path));

/** Each write takes locks and flushes its journal, which is much quicker in memory. */
function makeHomes() {
  const homes = mkdtempSync(join(existsSync('/dev/shm') ? '/dev/shm' : tmpdir(), 'suppa-homes-'));
  process.env.TEST_HOMES = homes;
  process.once('exit', () => rmSync(homes, { recursive: true, force: true }));
}

/** Compiles the product once for the whole run, file by file, for the workers to load. */
export default async function setUp() {
  makeHomes();
  rmSync(COMPILED, { recursive: true, force: true });
  await build({
    entryPoints: SOURCES,
    outdir: `${COMPILED}/src`,
    outbase: 'src',
    format: 'esm',
    target: 'node20.19',
    sourcemap: true,
  });
  cpSync(
    'node_modules/@sqlite.org/sqlite-wasm/dist/sqlite3.wasm',
    `${COMPILED}/src/adapters/driven/sqlite/sqlite3.wasm`,
  );
}
