import { idsIn, isBlank, textAt, valueAt, type Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { isToMany, OWNER } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { isSetByTenant } from '../read/entity-slots.js';
import { valueIn, type Slot } from '../read/slots.js';
import { breachOf } from '../write/field-limits.js';
import { changesIn } from '../write/row-changes.js';
import { mustBeGiven } from '../write/row-checks.js';
import { writableValue } from '../write/same-value.js';
import { isEssential, lostEssential, type Draft, type ReadDraft } from './drafts.js';
import type { Problem, Source, SourceTable } from './source.js';

/** A source of records sends its empty values too, or a field's default would take their place. */
export function valuesToInsert({ holdsRecords }: Source, { values }: Draft): Map<Slot, Json> {
  const isSent = ([{ path, field }, value]: [Slot, Json]): boolean =>
    value === null
      ? holdsRecords && path.length === 1 && !field.definition.required
      : !isToMany(field) || idsIn(value).length > 0;
  return new Map([...values].filter(isSent));
}

export function breachIn(values: Map<Slot, Json>): Problem | undefined {
  for (const [slot, value] of values) {
    const reason = breachOf(slot.field, value);
    if (reason !== undefined) return { reason, field: slot.name };
  }
  return undefined;
}

/** The fields without which no record can be made. */
export async function requiredNames(
  { schemas }: ReadContext,
  table: SourceTable,
): Promise<string[]> {
  const schema = await schemas.of(table.entity);
  const owners = table.slots.filter((slot) => slot.name === OWNER && isEssential(table, slot));
  return [...schema.fields.filter((field) => mustBeGiven(schema, field)), ...owners].map(
    ({ name }) => name,
  );
}

export function whyNotMade(
  required: string[],
  { keys: [key = []], needs = [] }: SourceTable,
  draft: Draft,
): Problem | undefined {
  const generated = key.find(isSetByTenant);
  if (generated)
    return {
      reason: `No record has this ${generated.name}, and a new one cannot be given it`,
      next: 'Correct it, or give mode=update to leave such rows out.',
    };
  const given = [...draft.values.keys()];
  const field = required.find((name) => !given.some((slot) => slot.name === name));
  if (field === undefined)
    return lostEssential(draft, (name) => needs.some((slot) => slot.name === name));
  const detail = key.map((slot) => `${slot.name} ${quote(draft.values.get(slot))}`).join(' and ');
  const reason = detail
    ? 'No record has its key, and a new one would need a value here'
    : 'It is required';
  return lostEssential(draft, (name) => name === field) ?? { reason, detail, field };
}

/** The fields in which an empty cell leaves the record with a value. A default is what an empty cell gave. */
export function uncleared(blanks: Slot[], record: Row): Slot[] {
  return blanks.filter((slot) => {
    const value = valueIn(record, slot);
    const usual = slot.field.definition.default;
    const isUsual = usual !== undefined && [value, valueAt(value, 'value')].includes(usual);
    const empty = new Map([[slot, writableValue(slot.field, null)]]);
    return !isUsual && value !== false && !isBlank(value) && changesIn(record, empty).size > 0;
  });
}

export async function newerRecord(
  source: Source,
  { row, state }: ReadDraft,
  record: Row,
): Promise<Problem | undefined> {
  const seenAt = row.seenAt ?? (await source.seenAt?.(state.entity, record)) ?? Infinity;
  const changedAt = textAt(record, 'updatedAt') ?? '';
  if (!(Date.parse(changedAt) > seenAt)) return undefined;
  return {
    reason: `Its record was changed after ${source.seenAt ? 'it was last migrated' : "the row's updatedAt"}, and is left alone`,
    detail: `record ${record.id}, at ${changedAt}`,
    next: 'overwrite_newer=true replaces those changes.',
    isConflict: true,
  };
}

export function deletedRecord({ id }: Row, isKeyUnique: boolean): Problem {
  return {
    reason: 'Its key is that of a deleted record',
    detail: `record ${id}`,
    next: `if_deleted=restore brings that back${isKeyUnique ? '' : ', and if_deleted=create makes a new one'}.`,
    isConflict: true,
  };
}

export const strangersLine = ({ id }: Row): Problem => ({
  reason: 'Its unique value is on a tabular row of a record that is not copied',
  detail: `row ${id} here`,
  isConflict: true,
});
