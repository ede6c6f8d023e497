import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import type { ListedTool } from './listed-tool.js';

/** A listed tool as a manifest stores it. */
export const listedShape: z.ZodType<ListedTool> = z.object({
  toolset: z.string(),
  effect: z.enum(['read', 'local', 'create', 'change', 'delete']),
  structural: z.boolean(),
  tool: ToolSchema,
});
