import { z } from 'zod';
import { entityName, jsonValue, shortText, tenantName } from '../../../core/call/argument-types.js';
import { defineOperation } from '../../../core/call/define-operation.js';
import { ifDeleted } from '../../../core/load/source.js';

const keyFields = z.union([
  shortText.transform((name) => [name]),
  z.array(shortText).min(1).max(10),
]);

export const copyRecords = defineOperation({
  name: 'copy_records',
  summary:
    'Copy records from another tenant into this one, with relations, tabular rows, comments and files. Matched by key, so a rerun updates.',
  toolset: 'bulk',
  effect: 'change',
  gate: 'dry_run',
  keywords: 'promote transfer sync staging production',
  example: { source: 'staging', entity_names: 'Companies' },
  input: {
    source: tenantName,
    entity_names: z.array(entityName).min(1).max(100),
    key_fields_json: z
      .record(z.string(), keyFields)
      .optional()
      .describe('{"Deals":["code"]}; a unique field, or else the title, by default'),
    filters_json: jsonValue.optional().describe('{"Deals":[filters as in search_records]}'),
    if_deleted: ifDeleted,
  },
  async plan(args, context) {
    const [{ planCopy }, { tenantSource }] = await Promise.all([
      import('./plan-copy.js'),
      import('./tenant-source.js'),
    ]);
    return planCopy(context, await tenantSource(context, args), { ifDeleted: args.if_deleted });
  },
});
