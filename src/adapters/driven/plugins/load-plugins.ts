import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { messageOf } from '../../../domain/base/errors.js';
import { CATALOG } from '../../../domain/catalog.js';
import type { Operation } from '../../../domain/core/operation/define-operation.js';
import { PACKAGE_ROOT } from '../../../settings/package-info.js';
import { listTools } from '../../driving/mcp/tool-listing.js';
import { pluginManifest, stampOf, type SavedPlugin } from '../home-files/plugin-manifest.js';

type PluginFile = Pick<SavedPlugin, 'name' | 'entry'>;

const OWN_COMMANDS = [
  'help',
  'init',
  'connect',
  'sandbox',
  'verify_tenant',
  'entity_tools',
  'tools',
  'plugins',
  'autocomplete',
  'find_tools',
  'read',
  'write',
  'save',
];

const declared = z.object({ name: z.string().regex(/^[a-z][a-z\d_]{0,57}$/), bind: z.function() });
const exported = z.object({
  operations: z
    .array(
      z.custom<Operation>(
        (value) => declared.safeParse(value).success,
        'must come from defineOperation, with a name in snake_case',
      ),
    )
    .default([]),
});

function importFile(path: string): Promise<unknown> {
  const helper: unknown = createRequire(import.meta.url)(
    join(PACKAGE_ROOT, 'bin/lib/import-file.cjs'),
  );
  return Promise.resolve(
    z.function({ input: [z.string()] }).parse(helper)(pathToFileURL(path).href),
  );
}

const library = (): Promise<unknown> => importFile(join(PACKAGE_ROOT, 'dist/library/index.js'));

/** `operations` may be a function of the library, so that a plugin needs no copy of its own. */
async function operationsIn({ entry }: PluginFile): Promise<Operation[]> {
  const module: unknown = await importFile(entry);
  const factory = z.object({ operations: z.function({ input: [z.unknown()] }) }).safeParse(module)
    .data?.operations;
  const parsed = exported.safeParse(
    factory ? { operations: await factory(await library()) } : module,
  );
  if (parsed.success) return parsed.data.operations;
  throw new TypeError(z.prettifyError(parsed.error));
}

/** A plugin that fails, or that takes a name already in use, is left out with a warning. */
async function loadEach(
  plugins: PluginFile[],
  warn: (text: string) => void,
): Promise<(SavedPlugin & { operations: Operation[] })[]> {
  const taken = new Set([...OWN_COMMANDS, ...CATALOG.map(({ name }) => name)]);
  const loaded = [];
  for (const { name, entry } of plugins) {
    try {
      const operations = await operationsIn({ name, entry });
      const twice = operations.find((operation) => taken.size === taken.add(operation.name).size);
      if (twice) throw new TypeError(`The name ${twice.name} is taken.`);
      loaded.push({ name, entry, stamp: stampOf(entry), operations, tools: listTools(operations) });
    } catch (error) {
      warn(`The operations of the plugin ${name} are left out. ${messageOf(error)}`);
      // With no stamp it is tried again, and warned of, at each start.
      loaded.push({ name, entry, stamp: '', operations: [], tools: [] });
    }
  }
  return loaded;
}

export async function pluginOperations(
  plugins: PluginFile[],
  warn: (text: string) => void,
): Promise<Operation[]> {
  return (await loadEach(plugins, warn)).flatMap(({ operations }) => operations);
}

export async function relistPlugins(
  files: PluginFile[],
  warn: (text: string) => void,
): Promise<SavedPlugin[]> {
  const plugins = (await loadEach(files, warn)).map(({ operations, ...saved }) => saved);
  await pluginManifest().write({ plugins });
  return plugins;
}

const CONDITIONS = ['.', 'node', 'import', 'default', 'require'];

/** The file that `exports` gives for the package itself, however deep its conditions go. */
function exportedFile(exports: unknown): string | undefined {
  if (typeof exports === 'string') return exports;
  const branches = z.record(z.string(), z.unknown()).safeParse(exports).data;
  return branches && CONDITIONS.map((key) => exportedFile(branches[key])).find(Boolean);
}

const entryPoint = z.object({
  main: z.string().default('index.js'),
  exports: z.unknown().optional(),
});

/** Nothing, for a plugin that has only commands of its own. */
export function pluginFile({
  name,
  root,
  pjson,
}: {
  name: string;
  root: string;
  pjson: unknown;
}): PluginFile[] {
  const { main, exports } = entryPoint.parse(pjson);
  const path = join(root, exportedFile(exports) ?? main);
  const entry = [path, `${path}.js`, join(path, 'index.js')].find(
    (file) => existsSync(file) && statSync(file).isFile(),
  );
  return entry === undefined ? [] : [{ name, entry }];
}

export async function installedOperations(): Promise<Operation[]> {
  return pluginOperations((await pluginManifest().read())?.plugins ?? [], (text) =>
    process.stderr.write(`${text}\n`),
  );
}
