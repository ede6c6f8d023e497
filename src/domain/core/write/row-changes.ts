import { valueAt, type Json } from '../../base/json.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Step } from '../../core/call/plan.js';
import { rowOf, valueIn, type Slot } from '../../core/read/slots.js';
import { impliedValues } from '../../core/write/rules/entity-rules.js';
import { isSameValue } from '../../core/write/same-value.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';

export type UpdateStep = Extract<Step, { kind: 'update' }>;

/** A link to a deleted record is in no export, so its absence is no change. */
function withoutDeleted({ field }: Slot, value: Json): Json {
  const isLive = (related: Json): boolean => valueAt(related, 'deletedAt') == null;
  if (targetOf(field) === undefined) return value;
  return Array.isArray(value) ? value.filter(isLive) : isLive(value) ? value : null;
}

function isUnchanged(slot: Slot, value: Json, current: Json): boolean {
  return (
    isSameValue(slot.field, value, current) ||
    isSameValue(slot.field, value, withoutDeleted(slot, current))
  );
}

export const changesIn = (record: Row, wanted: Map<Slot, Json>): Map<Slot, Json> =>
  new Map([...wanted].filter(([slot, value]) => !isUnchanged(slot, value, valueIn(record, slot))));

/** The write that makes these changes, or nothing if there are none. */
export async function updateOf(
  context: ReadContext,
  entity: string,
  record: Row,
  changes: Map<Slot, Json>,
  { skipsRules = false } = {},
): Promise<UpdateStep | undefined> {
  const changed = [...changes.keys()];
  if (changed.length === 0) return undefined;
  const values = rowOf(changed, (slot) => changes.get(slot) ?? null);
  const implied = skipsRules ? {} : await impliedValues(context, entity, values, record);
  return {
    kind: 'update',
    entity,
    id: record.id,
    values: { ...values, ...implied },
    before: rowOf(changed, (slot) => valueIn(record, slot)),
  };
}
