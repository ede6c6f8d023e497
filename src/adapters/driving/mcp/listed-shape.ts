import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { CARDS, NEEDS } from '../../../domain/core/operation/traits.js';
import type { ListedTool } from './listed-tool.js';

/** A listed tool as a manifest stores it. */
export const listedShape: z.ZodType<ListedTool> = z.object({
  toolset: z.string(),
  effect: z.enum(['read', 'local', 'create', 'change', 'delete']),
  structural: z.boolean(),
  keywords: z.string().optional(),
  needs: z.array(z.enum(NEEDS)).optional(),
  card: z.enum(CARDS).optional(),
  alwaysListed: z.boolean().optional(),
  tool: ToolSchema,
  sharedTool: ToolSchema.optional(),
});
