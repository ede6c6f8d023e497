import * as z from 'zod';
import { entityNames, flag, localPath } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';

export const migrateEntitiesFromV1 = defineOperation({
  name: 'migrate_entities_from_v1',
  summary:
    'Copy entity definitions (no records) from a Suppa 1.0 tenant. It recognises what was migrated before, and asks where a match is only likely.',
  toolset: 'migration',
  effect: 'change',
  gate: 'dry_run',
  needs: ['v1'],
  example: {},
  input: {
    entity_names: entityNames,
    mode: z
      .enum(['create', 'gap-fill', 'reconcile'])
      .default('create')
      .describe(
        'create makes absent entities, gap-fill also adds fields and values, reconcile also writes titles, flags and limits. To only compare, keep dry_run',
      ),
    include_builtin: flag('Also the built-in entities of 1.0').default(false),
    skip_relations: flag('Leave relation fields out').default(false),
    output_file: localPath.optional().describe('Save the plan here, to edit'),
    overwrite: flag('Replace output_file even if it is no plan'),
    plan_file: localPath.optional().describe('Run this plan instead of reading 1.0'),
  },
  plan: async (args, context) => (await import('./plan-migration.js')).planMigration(context, args),
});
