import * as z from 'zod';
import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planCreate } from '../../core/write/plan-create.js';

export const createDoc = defineOperation({
  name: 'create_doc',
  summary: 'Create a doc.',
  toolset: 'docs',
  effect: 'create',
  example: { title: 'Sample' },
  input: { title: shortText, is_public: z.boolean().optional() },
  plan: ({ title, is_public: isPublic = false }, context) =>
    planCreate(context, { entity: 'Docs', values: { title, isPublic } }),
});
