import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { sourceFacts } from './import-typescript.js';

const common = { bundle: true, splitting: true, platform: 'node', format: 'esm', target: 'node20' };

/** The programs carry their dependencies: a few files load much faster than hundreds. */
function program(outdir, entryPoints) {
  return build({
    ...common,
    outdir,
    entryPoints,
    minifyWhitespace: true,
    minifySyntax: true,
    mainFields: ['module', 'main'],
    // The keyring is native, and the compiler reads its own files. oclif would use the others to run commands from TypeScript sources.
    external: ['@napi-rs/keyring', 'typescript', 'ts-node', 'tsx'],
    // Bundled CommonJS packages still expect __filename and require().
    define: { __filename: 'import.meta.url' },
    banner: {
      js: "import{createRequire as __req}from'node:module';const require=__req(import.meta.url);",
    },
  });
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

/** Computed now, so that the server can list its tools without loading any of them. */
async function toolListing() {
  const { listTools, CATALOG } = await sourceFacts();
  const json = JSON.stringify(listTools(CATALOG));
  writeFileSync('dist/tool-listing.js', `export default JSON.parse(${JSON.stringify(json)});\n`);
}

function types() {
  const flags = ['--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'];
  // To stderr: under npx, an install shares its stdout with JSON-RPC.
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', ...flags], {
    stdio: [0, 2, 2],
  });
}

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  program('dist/mcp', ['src/container/mcp-main.ts']),
  program(
    'dist/cli',
    ['main', 'commands', 'help'].map((part) => `src/container/cli-${part}.ts`),
  ),
  program('dist/guards', ['src/container/guards-main.ts']),
  library(),
]);
await toolListing();
if (!process.argv.includes('--no-types')) types();
