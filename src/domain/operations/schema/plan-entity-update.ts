import type { JsonObject } from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { settingsNamedBy } from '../../core/journal/schema-images.js';
import {
  assertOptionsKnown,
  entityTarget,
  hidingWarnings,
} from '../../core/write/fields/builder-checks.js';
import type { EntityChanges } from '../../ports/builder-api.js';
import type { Row } from '../../ports/records-api.js';
import type { EntitySchema } from '../../ports/schema-api.js';

export async function planEntityUpdate(
  context: ReadContext,
  entity: string,
  changes: EntityChanges,
): Promise<Plan<Row>> {
  const schema = await context.schemas.of(entity, { fresh: true });
  assertOptionsKnown(changes.options, Object.keys(schema.options));
  const asked = (now: EntitySchema): JsonObject => ({
    ...settingsNamedBy(changes, now),
    titleField: changes.titleField && (now.titleField ?? null),
  });
  return {
    target: entityTarget(schema, context),
    warnings: hidingWarnings(schema.options, changes.options),
    async *steps() {
      yield { kind: 'build', action: 'update entity', entity, changes };
      return { id: schema.id, name: entity, ...asked(await context.schemas.of(entity)) };
    },
  };
}
