import * as z from 'zod';
import { entityName, flag, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';

export const handOver = defineOperation({
  name: 'hand_over',
  summary:
    'Give everything that one person answers for to another: unclosed tasks, watching, deals and any other records. What is not listed in handed_over had nothing. History stays, and so does the account: close that in Suppa.',
  keywords:
    'leaves leaving quits fired offboard transfer reassign all work successor звільняється звільнення йде передати справи все перепризначити',
  toolset: 'bulk',
  effect: 'change',
  gate: 'confirm',
  example: { from: 'Тарас', to: 'me' },
  input: {
    from: shortText.describe("A person's name, e-mail or id"),
    to: shortText,
    entity_names: z.array(entityName).min(1).max(100).optional().describe('Only these'),
    fields: z
      .array(shortText)
      .min(1)
      .max(100)
      .optional()
      .describe('Only these, such as assignedTo,owner'),
    include_closed: flag('Closed tasks, and records with a closedAt, too'),
  },
  plan: async (args, context) => (await import('./plan-hand-over.js')).planHandOver(context, args),
});
