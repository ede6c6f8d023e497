import { unlessRefused } from '../../base/errors.js';
import { idOf, idsIn, objectsIn, omitKeys, type Json, type JsonObject } from '../../base/json.js';
import { AUTOMATIONS, BLOCKS, FORMS } from '../../platform/entity-names.js';
import { isEnum, targetOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { isPlaceholder, type ChangedRow } from '../call/changed-row.js';
import type { Target } from '../call/plan.js';
import { rowsById } from '../read/read-rows.js';
import { valueIn, type Slot } from '../read/slots.js';
import { labelProjection, titleOf, titleProjection } from '../read/titles.js';
import { asStored } from '../write/same-value.js';
import { withOnlyDifferences } from './differences.js';
import { mapSlots, slotsIn } from './value-checks.js';

/** They keep a preview from going stale unseen, and say nothing of the change. */
const BOOKKEEPING = ['updatedAt'];

/** The title of each record, by id. Whatever cannot be read has none. */
export async function titlesOf(
  context: ReadContext,
  entity: string,
  ids: number[],
): Promise<Map<number, string | null>> {
  const schema = ids.length > 0 ? await unlessRefused(context.schemas.of(entity)) : undefined;
  if (!schema) return new Map();
  const read = async (some: number[], deletedScope?: 'deleted'): Promise<[number, Row][]> => [
    ...((await unlessRefused(
      rowsById(context, entity, some, { defaults: titleProjection(schema), deletedScope }),
    )) ?? []),
  ];
  const live = new Map(await read(ids));
  const deleted = await read(
    ids.filter((id) => !live.has(id)),
    'deleted',
  );
  return new Map(
    [...live, ...deleted].map(([id, row]) => [id, titleOf(row, schema, context.language)]),
  );
}

const hasLabel = (related: JsonObject): boolean => Object.keys(related).length > 1;

/** The records that a field of these rows points at, each with its title. */
async function relatedRecords(
  context: ReadContext,
  slot: Slot,
  { rows, all }: Record<'rows' | 'all', ChangedRow[]>,
): Promise<Map<number | undefined, JsonObject>> {
  const [{ field }, target = ''] = [slot, targetOf(slot.field)];
  const related = rows.flatMap(({ before = {}, after = {} }) =>
    objectsIn([valueIn(before, slot), valueIn(after, slot)].flat()),
  );
  const known = new Map(related.filter(hasLabel).map((one) => [idOf(one), one]));
  const ids = idsIn(related).filter((id) => !known.has(id));
  const defaults = await labelProjection(field, context.schemas);
  const stored = ids.filter((id) => !isPlaceholder(id));
  const query = { defaults, supporting: isEnum(field) };
  const read = await unlessRefused(rowsById(context, target, stored, query));
  const schema = ids.length > stored.length && (await unlessRefused(context.schemas.of(target)));
  const made = all.flatMap(({ id, entity, after = {} }) =>
    schema && entity === target && id !== undefined && isPlaceholder(id)
      ? [[id, { new: titleOf(after, schema, context.language) }] as const]
      : [],
  );
  return new Map<number | undefined, JsonObject>([...known, ...(read ?? []), ...made]);
}

/** For the records of one entity. `subject` has its title already. */
async function recordReader(
  context: ReadContext,
  entity: string,
  lists: Record<'rows' | 'all', ChangedRow[]>,
  subject: Target | undefined,
): Promise<(row: ChangedRow) => ChangedRow> {
  const { rows } = lists;
  const sides = rows.flatMap(({ before, after }) => [before, after]);
  const slots = await slotsIn(context, entity, sides);
  const relations = slots.filter(({ field }) => targetOf(field) !== undefined);
  const isSubject = (id: number | undefined): boolean =>
    subject?.entity === entity && subject.id === id && subject.title !== null;
  const ids = rows.flatMap(({ id }) =>
    id === undefined || isPlaceholder(id) || isSubject(id) ? [] : id,
  );
  const [titles, ...related] = await Promise.all([
    titlesOf(context, entity, ids),
    ...relations.map((slot) => relatedRecords(context, slot, lists)),
  ]);
  function shown(value: Json, slot: Slot): Json {
    const records = related[relations.indexOf(slot)];
    if (!records) return typeof value === 'number' ? asStored(slot.field, value) : value;
    const labelled = (one: Json): Json =>
      records.get(idOf(one)) ?? (isPlaceholder(idOf(one) ?? 0) ? { new: null } : one);
    return Array.isArray(value) ? value.map(labelled) : labelled(value);
  }
  return (row) => ({
    ...row,
    title: isSubject(row.id) ? subject?.title : titles.get(row.id ?? 0),
    before: mapSlots(
      row.before && omitKeys(row.before, row.after ? [] : BOOKKEEPING),
      slots,
      shown,
    ),
    after: mapSlots(row.after, slots, shown),
  });
}

/**
 * Some of a change's rows as they can be judged: records and relations by their titles, numbers as
 * the tenant will store them, and blocks as text. `all` has the new rows that they may point at.
 */
export async function readableRows(
  context: ReadContext,
  some: ChangedRow[],
  all: ChangedRow[],
  subject?: Target,
): Promise<ChangedRow[]> {
  const records = some.filter(({ isSchema }) => !isSchema);
  const readers = new Map<string, (row: ChangedRow) => ChangedRow>();
  for (const entity of new Set(records.map((row) => row.entity))) {
    const rows = records.filter((row) => row.entity === entity);
    readers.set(
      entity,
      entity === BLOCKS
        ? // It brings an HTML parser, which no other preview needs.
          await (await import('./block-rows.js')).blockReader(context, rows, all)
        : await recordReader(context, entity, { rows, all }, subject),
    );
  }
  return some.map((row) => {
    const read = row.isSchema ? row : (readers.get(row.entity)?.(row) ?? row);
    const isLayout = row.isSchema === true || [FORMS, AUTOMATIONS].includes(row.entity);
    const id = row.id === undefined || isPlaceholder(row.id) ? undefined : row.id;
    return { ...(isLayout ? withOnlyDifferences(read) : read), id };
  });
}
