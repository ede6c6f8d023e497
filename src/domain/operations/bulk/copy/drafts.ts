import { idsIn, type Json } from '../../../base/json.js';
import { valueIn, type Slot } from '../../../core/read/slots.js';
import { languagesOf } from '../../../core/read/titles.js';
import { isToMany } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';
import { changesIn } from '../row-changes.js';
import {
  isEssential,
  type Loss,
  type SourceId,
  type SourceRow,
  type SourceTable,
} from './source.js';

/** The target's id, a record that is yet to be made, or why there will be none. */
export type Resolved = number | 'pending' | Omit<Loss, 'field'>;
export type Resolve = (slot: Slot, link: SourceId) => Promise<Resolved>;

/** A source row in the target's terms, as far as it can be told by now. */
export interface Draft {
  row: SourceRow;
  /** Its place in the source, by which a `BatchRun` tells of it. */
  number: number;
  values: Map<Slot, Json>;
  /** Relations to records that are yet to be made. */
  pending: Slot[];
  /** Lists that lack an item, and so must take nothing from the target's. */
  partial: Slot[];
  lost: Loss[];
}

function roundings({ values }: SourceRow): Loss[] {
  return [...values].flatMap(([{ name, field }, value]) => {
    if (field.type !== 'numeric' || typeof value !== 'number') return [];
    const places = field.definition.decimalPlaces ?? 2;
    if (Number(value.toFixed(places)) === value) return [];
    return { field: name, reason: `the field rounds it to ${places} decimal places` };
  });
}

export async function draftOf(row: SourceRow, number: number, resolve: Resolve): Promise<Draft> {
  const lost = [...row.lost, ...roundings(row)];
  const draft: Draft = { row, number, values: new Map(row.values), pending: [], partial: [], lost };
  for (const [slot, links] of row.links) {
    const all: Resolved[] = [];
    for (const link of links) all.push(await resolve(slot, link));
    const found = all.filter((one) => typeof one === 'number').map((id) => ({ id }));
    const missing = all.find((one) => typeof one === 'object');

    if (missing) lost.push({ field: slot.name, ...missing });
    if (all.includes('pending')) draft.pending.push(slot);
    else if (!isToMany(slot.field)) {
      if (!missing) draft.values.set(slot, found[0] ?? null);
    } else {
      draft.values.set(slot, found);
      if (missing) draft.partial.push(slot);
    }
  }
  return draft;
}

/** Why no record can be made of it, if that is so. */
export function whyNotMade(
  table: SourceTable,
  { values, pending, lost }: Draft,
): string | undefined {
  for (const slot of table.slots.filter(
    (one) => isEssential(table, one) && !pending.includes(one),
  )) {
    const loss = lost.find(({ field }) => field === slot.name);
    const isKey = table.keys.includes(slot);
    if (isKey ? loss : values.get(slot) == null)
      return `it needs ${slot.name}, ${loss ? `and ${loss.reason}` : 'which is empty'}`;
  }
  return undefined;
}

/** An empty value is sent too, or the field's default would take its place. */
export const slotsToInsert = ({ values }: Draft): Slot[] =>
  [...values].flatMap(([slot, value]) => {
    if (value === null)
      return slot.path.length === 1 && !slot.field.definition.required ? slot : [];
    return isToMany(slot.field) && idsIn(value).length === 0 ? [] : slot;
  });

/** Translations that only the target has are kept. */
export function changesFor({ values, partial }: Draft, record: Row): Map<Slot, Json> {
  const merged = (slot: Slot, value: Json): Json => {
    const current = valueIn(record, slot);
    if (partial.includes(slot))
      return [...new Set([...idsIn(current), ...idsIn(value)])].map((id) => ({ id }));
    return slot.field.type === 'multi-language' && value !== null
      ? { ...languagesOf(current), ...languagesOf(value) }
      : value;
  };
  return changesIn(
    record,
    new Map([...values].map(([slot, value]) => [slot, merged(slot, value)])),
  );
}
