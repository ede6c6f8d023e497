import * as z from 'zod';
import { CARDS, NEEDS } from '../../../domain/core/call/traits.js';
import type { ListedTool } from './listed-tool.js';

/** Not an SDK's own schema: this is read before the first message tells which SDK to load. */
const toolShape = z.looseObject({
  name: z.string(),
  description: z.string().optional(),
  inputSchema: z.looseObject({
    type: z.literal('object'),
    properties: z.record(z.string(), z.looseObject({})).optional(),
    required: z.array(z.string()).optional(),
  }),
  annotations: z
    .looseObject({ readOnlyHint: z.boolean().optional(), destructiveHint: z.boolean().optional() })
    .optional(),
});

/** A listed tool as a manifest stores it. */
export const listedShape: z.ZodType<ListedTool> = z.object({
  toolset: z.string(),
  effect: z.enum(['read', 'local', 'create', 'change', 'delete']),
  structural: z.boolean(),
  keywords: z.string().optional(),
  needs: z.array(z.enum(NEEDS)).optional(),
  card: z.enum(CARDS).optional(),
  alwaysListed: z.boolean().optional(),
  tool: toolShape,
  sharedTool: toolShape.optional(),
});
