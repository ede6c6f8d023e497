import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ourVariables } from '../../../settings/environment.js';
import { homeFolder } from '../../../settings/settings.js';
import { listedShape } from '../../driving/mcp/listed-shape.js';
import { StoredFile } from './stored-file.js';

const VERSION = 1;

const manifestShape = z.object({
  plugins: z.array(
    z.object({
      name: z.string(),
      entry: z.string(),
      stamp: z.string(),
      tools: z.array(listedShape),
    }),
  ),
});

export type SavedPlugin = z.output<typeof manifestShape>['plugins'][number];

/** From the real environment alone: a `.env` file in a stranger's folder must not choose code to run. */
export const pluginsFolder = (): string =>
  join(homeFolder({ SUPPA_MCP_HOME: ourVariables(process.env).SUPPA_MCP_HOME }), 'plugins');

export const pluginManifest = (): StoredFile<z.output<typeof manifestShape>> =>
  new StoredFile(join(pluginsFolder(), 'operations.json'), VERSION, manifestShape);

export function stampOf(entry: string): string {
  const file = statSync(entry, { throwIfNoEntry: false });
  return file ? `${file.mtimeMs} ${file.size}` : 'absent';
}
