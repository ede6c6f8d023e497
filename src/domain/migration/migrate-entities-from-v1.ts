import * as z from 'zod';
import { entityNames, jsonObject } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import type { Change } from '../schema-code/diff-models.js';
import { planSchema } from '../schema-code/plan-schema.js';

/** 1.0 says nothing of what was added or tuned in 2.0, so that is no difference. */
function concernsV1({ op, about, key = '', from }: Change): boolean {
  if (op !== 'change' || about === 'enum value') return op !== 'remove';
  return (
    ['type', 'subType', 'target', 'parent', 'title', 'required'].includes(key) ||
    (['titleField', 'options'].includes(key) && from === null)
  );
}

export const migrateEntitiesFromV1 = defineOperation({
  name: 'migrate_entities_from_v1',
  summary:
    'Copy entity definitions (no records) from a Suppa 1.0 tenant. create makes absent entities, gap-fill also adds missing fields and values, reconcile also updates titles and flags.',
  toolset: 'migration',
  effect: 'change',
  gate: 'dry_run',
  input: {
    entity_names: entityNames,
    mode: z.enum(['create', 'gap-fill', 'reconcile']).default('create'),
  },
  async plan({ entity_names, mode }, context) {
    const { renamed, unmapped, ...model } = await (
      await import('./legacy-model.js')
    ).legacyModel(context, entity_names);
    const existing = (await context.schemas.entities({ fresh: true })).map(({ name }) => name);
    const plan = await planSchema(context, model, {
      only: concernsV1,
      withholds({ op, entity }) {
        if (op === 'change' && mode !== 'reconcile') return 'it needs mode=reconcile';
        return mode === 'create' && existing.includes(entity)
          ? 'it needs mode=gap-fill'
          : undefined;
      },
    });
    return {
      ...plan,
      // In create mode, an entity that was made just before a failure counts as present.
      resumable: mode !== 'create',
      proposed: { ...jsonObject.parse(plan.proposed), renamed, unmapped },
      async *steps() {
        return { ...(yield* plan.steps()), renamed, unmapped };
      },
    };
  },
});
