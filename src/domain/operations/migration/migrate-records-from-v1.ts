import { entityNames, flag } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { ifDeleted } from '../../core/load/source.js';

export const migrateRecordsFromV1 = defineOperation({
  name: 'migrate_records_from_v1',
  summary:
    'Copy records from Suppa 1.0, after migrate_entities_from_v1. Each keeps its 1.0 id in v1Id, so a rerun updates.',
  toolset: 'migration',
  effect: 'change',
  gate: 'dry_run',
  needs: ['v1'],
  undoable: true,
  example: {},
  input: {
    entity_names: entityNames,
    overwrite_newer: flag('Also update records that were edited in 2.0').default(false),
    if_deleted: ifDeleted,
  },
  plan: async (args, context) =>
    (await import('./records/plan-records.js')).planRecords(context, args),
});
