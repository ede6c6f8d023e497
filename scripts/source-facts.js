import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Loads the tables of the TypeScript sources into a script. */
export async function sourceFacts() {
  const outfile = resolve(`node_modules/.cache/suppa/facts-${process.pid}.mjs`);
  await build({
    entryPoints: ['src/container/build-facts.ts'],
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
