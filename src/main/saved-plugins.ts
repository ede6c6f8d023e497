import { join } from 'node:path';
import { pluginManifest, type SavedPlugin } from '../adapters/driven/home-files/plugin-manifest.js';
import { listedShape } from '../adapters/driving/mcp/listed-shape.js';
import type { ListedTool } from '../adapters/driving/mcp/listed-tool.js';
import { ourVariables } from '../settings/environment.js';
import { homeFolder } from '../settings/settings.js';

export type ListedPlugin = SavedPlugin<ListedTool>;

/** From the real environment alone: a `.env` file in a stranger's folder must not choose code to run. */
export const pluginsFolder = (): string =>
  join(homeFolder({ SUPPA_MCP_HOME: ourVariables(process.env).SUPPA_MCP_HOME }), 'plugins');

export const savePlugins = (plugins: ListedPlugin[]): Promise<void> =>
  pluginManifest(pluginsFolder(), listedShape).write({ plugins });

export const savedPlugins = async (): Promise<ListedPlugin[]> =>
  (await pluginManifest(pluginsFolder(), listedShape).read())?.plugins ?? [];
