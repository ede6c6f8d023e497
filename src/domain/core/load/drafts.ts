import { idsIn, isJsonObject, type Json, type JsonObject } from '../../base/json.js';
import { isToMany, targetOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { rowOf, valueIn, type Slot } from '../read/slots.js';
import { languagesOf } from '../read/titles.js';
import { refusalOf } from '../write/refusals.js';
import { changesIn } from '../write/row-changes.js';
import { impliedValues } from '../write/rules/entity-rules.js';
import { isSameValue } from '../write/same-value.js';
import type { Loss, Problem, RowState, Source, SourceRow, SourceTable } from './source.js';

/** A link to a row of the source is this plus the row's number, which is past any real id. */
const STAND_INS = 2 ** 52;

export const standInFor = (state: RowState): number => STAND_INS + state.number;

/** The number of the row that an id stands in for, if it is no real id. */
export const rowBehind = (id: number | undefined): number | undefined =>
  id !== undefined && id > STAND_INS ? id - STAND_INS : undefined;

/** A row on its way into a record. */
export interface Draft {
  state: RowState;
  values: Map<Slot, Json>;
  /** The relations that still hold a stand-in. */
  awaited: Slot[];
  /** The lists that lack an item, and so must take nothing from the record's. */
  partial: Slot[];
  lost: Loss[];
}

export type ReadDraft = Draft & { row: SourceRow };

/** A row with its record, or with none if it is new. */
export type Pair = [ReadDraft, Row | undefined];

export const draftOf = (state: RowState, values: Map<Slot, Json>): Draft => ({
  state,
  values,
  awaited: [...values.keys()].filter(({ field }) => targetOf(field) !== undefined),
  partial: [],
  lost: [],
});

export const linksIn = (value: Json = null): number[] =>
  idsIn(Array.isArray(value) ? value : [value]);

/** The id of a row's record, why it will have none, or nothing if that is not known yet. */
export type Resolve = (row: number) => number | Omit<Loss, 'field'> | undefined;

/** Replaces the stand-ins whose records are known by now, and drops those that will have none. */
export function relink<Some extends Draft>(draft: Some, resolve: Resolve): Some {
  const { values, awaited } = draft;
  draft.awaited = [];
  for (const slot of awaited) {
    const given = linksIn(values.get(slot));
    if (given.every((id) => rowBehind(id) === undefined)) continue;
    const all = given.map((id) => (rowBehind(id) ? (resolve(id - STAND_INS) ?? id) : id));
    const found = all.filter((one) => typeof one === 'number').map((id) => ({ id }));
    const missing = all.find((one) => typeof one === 'object');
    if (missing) draft.lost.push({ field: slot.name, ...missing });
    if (missing && isToMany(slot.field)) draft.partial.push(slot);
    if (found.some(({ id }) => rowBehind(id))) draft.awaited.push(slot);
    const value = isToMany(slot.field) ? found : found[0];
    if (value) values.set(slot, value);
    else values.delete(slot);
  }
  return draft;
}

/** What the row would change in a record. Translations that only the record has are kept. */
export function changesFor(
  { values, partial }: Draft,
  record: Row,
  { isExact = false }: Pick<Source, 'isExact'> = {},
): Map<Slot, Json> {
  const merged = (slot: Slot, value: Json): Json => {
    const current = valueIn(record, slot);
    if (partial.includes(slot))
      return [...new Set([...idsIn(current), ...idsIn(value)])].map((id) => ({ id }));
    return slot.field.type === 'multi-language' && isJsonObject(value) && !isExact
      ? { ...languagesOf(current), ...languagesOf(value) }
      : value;
  };
  const wanted = [...values].map(([slot, value]) => [slot, merged(slot, value)] as const);
  return isExact
    ? new Map(
        wanted.filter(([slot, value]) => !isSameValue(slot.field, value, valueIn(record, slot))),
      )
    : changesIn(record, new Map(wanted));
}

/** The values as one row, without the links that are still awaited unless `withAwaited`. */
export function rowFrom({ values, awaited }: Draft, withAwaited = false): JsonObject {
  const slots = [...values.keys()].filter((slot) => withAwaited || !awaited.includes(slot));
  return rowOf(slots, (slot) => values.get(slot) ?? null);
}

/** Whether a new record cannot be made without this link. One without its key would be made again by each run. */
export const isEssential = ({ keys, owner, needs = [] }: SourceTable, slot: Slot): boolean =>
  slot === owner ||
  needs.includes(slot) ||
  keys.some((key) => key.includes(slot)) ||
  (slot.path.length === 1 &&
    slot.field.definition.required === true &&
    slot.field.definition.default === undefined);

/** Why no record can be made of the row, if a link that it needs is lost. */
export function lostEssential(
  draft: Draft,
  isNeeded: (name: string) => boolean,
): Problem | undefined {
  const loss = draft.lost.find(({ field }) => isNeeded(field));
  return loss && { reason: `It needs ${loss.field}, and ${loss.reason}`, detail: loss.example };
}

/** The further values that the entity's rules add. They may refuse the row instead. */
export const impliedFor = async (
  context: ReadContext,
  { entity, skipsRules }: SourceTable,
  values: JsonObject,
  record?: Row,
): Promise<JsonObject> => (skipsRules ? {} : impliedValues(context, entity, values, record));

/** A rule's refusal of one row. Any other failure is thrown on. */
export const problemOf = (error: unknown): Problem => ({ reason: refusalOf(0, error).reason });

export const sentenceOf = (reason: string, next?: string): string =>
  [reason.endsWith('.') ? reason : `${reason}.`, next ?? []].flat().join(' ');
