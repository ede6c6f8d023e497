import { valueAt, type Json } from '../../../base/json.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import { scanRows } from '../../../core/read/scan.js';
import { ownSlot, slotProjection } from '../../../core/read/slots.js';
import { readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import { writeRows } from '../../../core/write/in-chunks.js';
import type { UpdateStep } from '../../../core/write/row-changes.js';
import { isSameValue, losesDigits } from '../../../core/write/same-value.js';
import { isEnum } from '../../../platform/field-kinds.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

/**
 * What a field that an earlier run began still lacks. Nothing, if it holds any other value: it is then
 * somebody's own, or was edited before an undo, and is never written over.
 */
export async function leftToFill(
  context: ReadContext,
  entity: string,
  field: FieldSchema,
  wanted: Map<number, Json>,
): Promise<Map<number, Json> | undefined> {
  const left = new Map(wanted);
  if (
    [...wanted.values()].some(
      (value) => typeof value === 'number' && field.type === 'numeric' && losesDigits(field, value),
    )
  )
    return undefined;
  for await (const rows of scanRows(context, entity, {
    fields: await slotProjection(context, [ownSlot(field)]),
  }))
    for (const { id, [field.name]: held = null } of rows) {
      const value = wanted.get(id) ?? null;
      if (held === null) continue;
      if (
        isEnum(field)
          ? valueAt(held, 'value') !== valueAt(value, 'value')
          : !isSameValue(field, held, value)
      )
        return undefined;
      left.delete(id);
    }
  return left;
}

/** Gives how many records it wrote. */
export async function* fill(
  context: PlanContext,
  entity: string,
  field: FieldSchema,
  values: Map<number, Json>,
): Steps<number> {
  const { name } = field;
  const members =
    isEnum(field) && !context.isRehearsal
      ? await readEnumGroups(context, [field.subType ?? ''])
      : [];
  const updates = [...values].flatMap(([id, value]): UpdateStep[] => {
    const member = members.find((one) => one.value === valueAt(value, 'value'));
    return value === null
      ? []
      : [
          {
            kind: 'update',
            entity,
            id,
            values: { [name]: member ? { id: member.id } : value },
            before: { [name]: null },
          },
        ];
  });
  let done = 0;
  yield* writeRows(context, entity, updates, async function* (step) {
    yield step;
    context.progress({ done: (done += 1), total: updates.length, message: 'Writing rows' });
  });
  return updates.length;
}
