import { join } from 'node:path';
import { stampOf } from '../adapters/driven/home-files/plugin-manifest.js';
import { operationsIn, type PluginFile } from '../adapters/driven/plugins/load-plugins.js';
import { listTools } from '../adapters/driving/mcp/tool-listing.js';
import { messageOf } from '../domain/base/errors.js';
import { CATALOG } from '../domain/catalog.js';
import type { Operation } from '../domain/core/call/define-operation.js';
import { PACKAGE_ROOT } from '../settings/package-info.js';
import { savedPlugins, savePlugins, type ListedPlugin } from './saved-plugins.js';

const OWN_COMMANDS =
  `help init connect sandbox verify_tenant entity_tools tools plugins autocomplete
find_tools read write save`.split(/\s+/);

const LIBRARY = join(PACKAGE_ROOT, 'dist/library/index.js');

type Warn = (text: string) => void;

/** A plugin that fails, or that takes a name already in use, is left out with a warning. */
async function loadEach(
  plugins: PluginFile[],
  warn: Warn,
): Promise<(ListedPlugin & { operations: Operation[] })[]> {
  const taken = new Set([...OWN_COMMANDS, ...CATALOG.map(({ name }) => name)]);
  const loaded = [];
  for (const { name, entry } of plugins) {
    try {
      const operations = await operationsIn(entry, LIBRARY);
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

export async function pluginOperations(plugins: PluginFile[], warn: Warn): Promise<Operation[]> {
  return (await loadEach(plugins, warn)).flatMap(({ operations }) => operations);
}

export async function relistPlugins(files: PluginFile[], warn: Warn): Promise<ListedPlugin[]> {
  const plugins = (await loadEach(files, warn)).map(({ operations, ...saved }) => saved);
  await savePlugins(plugins);
  return plugins;
}

export async function installedOperations(): Promise<Operation[]> {
  return pluginOperations(await savedPlugins(), (text) => process.stderr.write(`${text}\n`));
}
