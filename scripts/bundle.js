// Writes the bundle for Claude Desktop: `npm run bundle -- [output] [--this-platform]`.
import { packExtension } from '@anthropic-ai/mcpb/cli';
import { execSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bundleManifest } from './descriptors.js';

/** The server carries its other dependencies inside it. */
const CONTENTS = `CHANGELOG.md LICENSE README.md package.json bin docs skills node_modules/@napi-rs
  dist/programs dist/typescript dist/THIRD-PARTY-LICENSES.txt`.split(/\s+/);
const KEYRINGS = ['darwin-arm64', 'darwin-x64', 'win32-x64-msvc', 'win32-arm64-msvc'];

const {
  values,
  positionals: [output = 'suppa-mcp-2.mcpb'],
} = parseArgs({ options: { 'this-platform': { type: 'boolean' } }, allowPositionals: true });
const stage = mkdtempSync(join(tmpdir(), 'suppa-bundle-'));

/** npm installs the native keyring of this platform alone. */
function fetchKeyrings() {
  const { version } = JSON.parse(
    readFileSync('node_modules/@napi-rs/keyring/package.json', 'utf8'),
  );
  const packages = KEYRINGS.map((platform) => `@napi-rs/keyring-${platform}@${version}`);
  execSync(`npm install --prefix . --force --no-save --ignore-scripts ${packages.join(' ')}`, {
    cwd: stage,
    stdio: 'inherit',
  });
}

try {
  if (!values['this-platform']) fetchKeyrings();
  for (const path of CONTENTS) cpSync(path, join(stage, path), { recursive: true });
  // The packer leaves typings out, and the compiler needs its own.
  writeFileSync(join(stage, '.mcpbignore'), '!dist/typescript/*.d.ts\n');
  const platforms = new Set([
    process.platform,
    ...(values['this-platform'] ? [] : ['darwin', 'win32']),
  ]);
  writeFileSync(
    join(stage, 'manifest.json'),
    JSON.stringify(bundleManifest([...platforms]), undefined, 2),
  );
  if (!(await packExtension({ extensionPath: stage, outputPath: resolve(output), silent: true })))
    process.exitCode = 1;
} finally {
  rmSync(stage, { recursive: true });
}
