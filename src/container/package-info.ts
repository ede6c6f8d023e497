import { createRequire } from 'node:module';
import * as z from 'zod';

// By the package's own name, which resolves from the sources and from any bundle alike.
const manifest: unknown = createRequire(import.meta.url)('suppa-mcp-2/package.json');

export const PACKAGE = z.object({ name: z.string(), version: z.string() }).parse(manifest);
