import { idsIn, type Json } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Steps } from '../../core/call/plan.js';
import { valueIn, type Slot } from '../../core/read/slots.js';
import { updateOf } from '../../core/write/row-changes.js';
import { isSameValue, writableValue } from '../../core/write/same-value.js';
import { isToMany, targetOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { Merge } from './repoint.js';

/** A value that the kept record gets. `from` is missing for a list, which is joined from all. */
export type Filling = { slot: Slot; value: Json; from?: Row };

/** They say whether a task is closed, which its duplicate does not decide. */
const TASK_STATE = ['closedAt', 'closedBy', 'stage', 'workflow'];

const isEmpty = (value: Json): boolean =>
  [null, '""', '[]', '{}'].includes(value === null ? null : JSON.stringify(value));

/** `stored` is the kept record with its links to deleted records, which a joined list must not drop. */
export function fillings(
  slots: Slot[],
  { kept, stored, others }: { kept: Row; stored: Row; others: Row[] },
  { entity, keep, merged }: Merge,
): Filling[] {
  const isInside = (slot: Slot, id: number): boolean =>
    targetOf(slot.field) === entity && (id === keep || merged.includes(id));
  function joinedList(slot: Slot): Filling[] {
    const own = idsIn(valueIn(stored, slot));
    const theirs = others.flatMap((row) => idsIn(valueIn(row, slot)));
    const ids = [...new Set([...own, ...theirs.filter((id) => !isInside(slot, id))])];
    return ids.length > own.length ? [{ slot, value: ids.map((id) => ({ id })) }] : [];
  }
  return slots.flatMap((slot) => {
    if (slot.field.isEncrypted || (entity === 'Tasks' && TASK_STATE.includes(slot.name))) return [];
    if (isToMany(slot.field)) return joinedList(slot);
    const from = others.find(
      (row) =>
        !isEmpty(valueIn(row, slot)) &&
        !idsIn([valueIn(row, slot)]).some((id) => isInside(slot, id)),
    );
    return from && isEmpty(valueIn(kept, slot))
      ? { slot, from, value: writableValue(slot.field, valueIn(from, slot)) }
      : [];
  });
}

/** The slots in which a merged record has a value that the kept one will not have. */
export function lostSlots(slots: Slot[], kept: Row, other: Row, filled: Filling[]): Slot[] {
  return slots.filter((slot) => {
    if (isToMany(slot.field) || isEmpty(valueIn(other, slot))) return false;
    const final = filled.find((one) => one.slot === slot)?.value ?? valueIn(kept, slot);
    // What is read of an encrypted value may not be what it holds.
    return slot.field.isEncrypted || !isSameValue(slot.field, valueIn(other, slot), final);
  });
}

export function warningsOf(lost: Slot[], fixed: string[]): Remark[] {
  const names = listSome(
    [...new Set(lost)].map(({ name }) => name),
    30,
  );
  return [
    ...(lost.length > 0
      ? [
          forPerson(
            'loss',
            `Other values of ${names} stay on the deleted records only.`,
            `Інші значення полів ${names} залишаться лише у видалених записах.`,
          ),
        ]
      : []),
    ...(fixed.length > 0
      ? [
          forPerson(
            'left_out',
            `The tenant sets ${listSome(fixed)}, which stay as they are.`,
            `Поля ${listSome(fixed)} заповнює сама Suppa, тож вони не зміняться.`,
          ),
        ]
      : []),
  ];
}

export async function* fill(
  context: ReadContext,
  entity: string,
  kept: Row,
  filled: Filling[],
): Steps<void> {
  // A deleted record keeps its unique values taken.
  const freed = filled.flatMap(({ slot, from }) =>
    from && slot.field.definition.unique
      ? { row: from, values: new Map<Slot, Json>([[slot, null]]) }
      : [],
  );
  const own = { row: kept, values: new Map(filled.map(({ slot, value }) => [slot, value])) };
  for (const { row, values } of [...freed, own]) {
    const step = await updateOf(context, entity, row, values);
    if (step) yield step;
  }
}
