import { readdirSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { COMPILED } from './compiled.cjs';

/** Compiles the product once for the whole run, file by file, for the workers to load. */
export default async function setUp() {
  rmSync(COMPILED, { recursive: true, force: true });
  await build({
    entryPoints: readdirSync('src', { recursive: true })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => `src/${path}`),
    outdir: `${COMPILED}/src`,
    outbase: 'src',
    format: 'esm',
    target: 'node20.19',
    sourcemap: true,
  });
}
