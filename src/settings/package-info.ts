import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import * as z from 'zod';

// By the package's own name, which resolves from the sources and from any bundle alike.
const load = createRequire(import.meta.url);
const manifestPath = load.resolve('suppa-mcp-2/package.json');
const manifest: unknown = load(manifestPath);

export const PACKAGE_ROOT = dirname(manifestPath);

export const PACKAGE = z.object({ name: z.string(), version: z.string() }).parse(manifest);
