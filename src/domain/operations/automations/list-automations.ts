import * as z from 'zod';
import { paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listingPage } from '../../core/read/read-listing.js';

export const listAutomations = defineOperation({
  name: 'list_automations',
  summary: 'List automations, and whether each is active.',
  toolset: 'automations',
  effect: 'read',
  example: {},
  input: { search: shortText.optional(), is_active: z.boolean().optional(), ...paging() },
  run: ({ is_active, ...args }, context) =>
    listingPage(context, context.codecs.automations.summaries(is_active), args),
});
