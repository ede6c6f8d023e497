import * as z from 'zod';
import { recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planUpdate } from '../../core/write/plan-update.js';

export const updatePage = defineOperation({
  name: 'update_page',
  summary: "Change a page's title or settings. write_page changes its content.",
  toolset: 'docs',
  effect: 'change',
  gate: 'confirm',
  example: { page_id: 1, title: 'Renamed' },
  input: {
    page_id: recordId,
    title: shortText.optional(),
    description: z.string().optional(),
    icon: shortText.optional(),
    is_public: z.boolean().optional(),
  },
  plan: ({ page_id: id, is_public: isPublic, ...values }, context) =>
    planUpdate(context, { entity: 'Pages', id, values: { ...values, isPublic } }),
});
