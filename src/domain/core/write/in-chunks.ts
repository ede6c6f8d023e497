import { inBatches } from '../../base/batches.js';
import type { JsonObject } from '../../base/json.js';
import { isFarSide, isToOne } from '../../platform/field-kinds.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import type { PlanContext, ReadContext } from '../call/call-context.js';
import type { Steps } from '../call/plan.js';

/**
 * The rows that a batch reads at once and then updates. Fewer would cost more reads, and more would
 * leave a colleague's edit longer to fall between the read and the write.
 */
const ROWS_IN_A_CHUNK = 80;

/** Has `write` read and write each chunk while no other call of ours can change its rows. */
export async function* inChunks<Item extends { id: number }>(
  context: PlanContext,
  entity: string,
  items: Item[],
  write: (chunk: Item[]) => Steps<void>,
  size = ROWS_IN_A_CHUNK,
): Steps<void> {
  for (const chunk of inBatches(items, size)) {
    const release = await context.claim(
      entity,
      chunk.map(({ id }) => id),
    );
    yield* write(chunk);
    await release();
  }
}

/** One row may have to give up a unique value, a child or a place in a tree before another takes it. */
function dependsOnOrder({ name: entity, fields }: EntitySchema, values: JsonObject): boolean {
  return fields.some(
    (field) =>
      field.name in values &&
      (field.definition.unique === true ||
        isFarSide(field) ||
        (isToOne(field) && field.relationTarget === entity)),
  );
}

/** Updates the rows side by side, unless their order matters. */
export async function* writeRows<Update extends { values: JsonObject }>(
  context: ReadContext,
  entity: string,
  updates: Update[],
  write: (update: Update) => Steps<void>,
): Steps<void> {
  const schema = await context.schemas.of(entity);
  if (updates.some(({ values }) => dependsOnOrder(schema, values)))
    for (const update of updates) yield* write(update);
  else yield { kind: 'parallel', entity, branches: updates.map(write) };
}
