import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import type { Row } from '../../ports/records-api.js';
import type { PlanContext } from '../call/call-context.js';
import type { Plan } from '../call/plan.js';
import { getRow } from '../read/read-rows.js';
import { referenceWarnings } from '../read/references.js';
import { titleOf, titleProjection } from '../read/titles.js';
import { undeletable } from './rules/entity-rules.js';

export async function planDelete(
  context: PlanContext,
  entity: string,
  id: number,
): Promise<Plan<Row>> {
  const schema = await context.schemas.of(entity);
  const named = titleProjection(schema);
  await context.claim(entity, [id]);
  // With updatedAt in the step, any edit makes an earlier preview stale.
  const row = await getRow(context, entity, id, { defaults: { ...named, updatedAt: true } });
  const { updatedAt, ...record } = row;
  const [obstacle] = await undeletable(context, entity, [id]);
  if (obstacle)
    throw new SuppaError(
      'conflict',
      `${entity} ${id} cannot be deleted: ${obstacle.reason}.`,
      'Add another page first, or use delete_doc.',
    );
  return {
    target: { entity, id, title: titleOf(row, schema, context.language) },
    explain: async () => ({ warnings: await referenceWarnings(context, entity, [id]) }),
    async *steps() {
      yield { kind: 'remove', entity, ids: [id], before: [{ updatedAt }] };
      context.note(
        forAgent('hint', `A soft delete: restore_record on ${entity} ${id} brings it back.`),
      );
      return { ...record, deleted: true };
    },
  };
}
