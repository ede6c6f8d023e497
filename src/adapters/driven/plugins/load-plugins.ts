import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import type { Operation } from '../../../domain/core/call/define-operation.js';

export type PluginFile = { name: string; entry: string };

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

const importFile = (path: string): Promise<unknown> => import(pathToFileURL(path).href);

/** `operations` may be a function of the library, so that a plugin needs no copy of its own. */
export async function operationsIn(entry: string, libraryFile: string): Promise<Operation[]> {
  const module: unknown = await importFile(entry);
  const factory = z.object({ operations: z.function({ input: [z.unknown()] }) }).safeParse(module)
    .data?.operations;
  const parsed = exported.safeParse(
    factory ? { operations: await factory(await importFile(libraryFile)) } : module,
  );
  if (parsed.success) return parsed.data.operations;
  throw new TypeError(z.prettifyError(parsed.error));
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
