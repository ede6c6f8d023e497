import { rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Loads a TypeScript file of this repository into a script. */
export async function importTypeScript(path) {
  // Not under node_modules, from where the package could not find itself by name.
  const outdir = resolve(`.cache/${process.pid}`);
  process.once('exit', () => rmSync(outdir, { recursive: true, force: true }));
  await build({
    entryPoints: [path],
    outdir,
    bundle: true,
    // In one file, the libraries that the product loads on demand would all load at once.
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  return import(pathToFileURL(join(outdir, `${basename(path, '.ts')}.js`)).href);
}

export const sourceFacts = () => importTypeScript('src/main/build-facts.ts');
