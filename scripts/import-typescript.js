import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Loads a TypeScript file of this repository into a script. */
export async function importTypeScript(path) {
  // Not under node_modules, from where the package could not find itself by name.
  const outfile = resolve(`.cache/${process.pid}.mjs`);
  await build({
    entryPoints: [path],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  try {
    return await import(pathToFileURL(outfile).href);
  } finally {
    rmSync(outfile);
  }
}

export const sourceFacts = () => importTypeScript('src/main/build-facts.ts');
