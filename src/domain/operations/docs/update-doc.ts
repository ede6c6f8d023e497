import * as z from 'zod';
import { recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planUpdate } from '../../core/write/plan-update.js';

export const updateDoc = defineOperation({
  name: 'update_doc',
  summary: 'Rename a doc, or change whether it is public.',
  toolset: 'docs',
  effect: 'change',
  gate: 'confirm',
  example: { doc_id: 1, title: 'Renamed' },
  input: { doc_id: recordId, title: shortText.optional(), is_public: z.boolean().optional() },
  plan: ({ doc_id: id, title, is_public: isPublic }, context) =>
    planUpdate(context, { entity: 'Docs', id, values: { title, isPublic } }),
});
