import { execFile } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { rollup } from 'rollup';
import { dts } from 'rollup-plugin-dts';
import { NATIVE_TSC } from './native-tsc.js';

const DECLARATIONS = 'dist/declarations';
const isPackage = (id) => /^(node:|@|[\w-]+(\/|$))/.test(id);

export async function emitDeclarations() {
  const tsc = [NATIVE_TSC, '--project', 'scripts/tsconfig.types.json'];
  await promisify(execFile)(process.execPath, [...tsc, '--outDir', DECLARATIONS]);
}

/** A user's compiler would quietly take a type from a package that is not installed as `any`. */
function assertInstalled(imports) {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const isInstalled = (name) => name in dependencies || `@types/${name}` in dependencies;
  const missing = imports.find((id) => !isInstalled(id.split('/')[0]));
  if (missing) throw new Error(`The public types need ${missing}, which is not in dependencies.`);
}

/** Only what the exports reach, since the other declarations name packages that users lack. */
export async function writeTypes() {
  const bundle = await rollup({
    input: `./${DECLARATIONS}/index.d.ts`,
    external: isPackage,
    treeshake: { moduleSideEffects: false },
    plugins: [dts()],
  });
  const { output } = await bundle.write({ file: 'dist/types/index.d.ts' });
  rmSync(DECLARATIONS, { recursive: true });
  assertInstalled(output[0].imports);
}
