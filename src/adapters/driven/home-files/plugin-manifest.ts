import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { StoredFile } from './stored-file.js';

const VERSION = 1;

export type SavedPlugin<Tool> = { name: string; entry: string; stamp: string; tools: Tool[] };

/** The installed plugins with their tools, so that a server can list those without loading any. */
export function pluginManifest<Tool>(
  folder: string,
  tool: z.ZodType<Tool>,
): StoredFile<{ plugins: SavedPlugin<Tool>[] }> {
  const plugin = z.object({
    name: z.string(),
    entry: z.string(),
    stamp: z.string(),
    tools: z.array(tool),
  });
  return new StoredFile(
    join(folder, 'operations.json'),
    VERSION,
    z.object({ plugins: z.array(plugin) }),
  );
}

export function stampOf(entry: string): string {
  const file = statSync(entry, { throwIfNoEntry: false });
  return file ? `${file.mtimeMs} ${file.size}` : 'absent';
}
