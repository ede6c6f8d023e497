import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { idOf, isJsonObject, type Json } from '../../base/json.js';
import { meansMe } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import { isEnum } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import { currentUser } from './current-user.js';
import { findEnumValue } from './enum-values.js';
import { findByName } from './find-by-name.js';
import { shareATitle, titlesGiven } from './given-titles.js';
import { USERS } from './nameables.js';
import { findRow, readRows, type RowQuery } from './read-rows.js';
import { labelField, labelProjection, textsOf } from './titles.js';

export function findUser(context: ReadContext, typed: string, what: string): Promise<Row> {
  return meansMe(typed) ? currentUser(context) : findByName(context, USERS, typed, what);
}

export const findByTitle = oncePerCall(
  (context, entity: string, nameField: string, typed: string, what: string) =>
    entity === USERS.entity
      ? findUser(context, typed, what)
      : findByName(context, { entity, nameField }, typed, what),
);

const storedTitles = oncePerCall(async (context, entity: string, label: string, id: number) => {
  const query: RowQuery = {
    filters: [where('id', '=', id)],
    defaults: { [label]: true },
    deletedScope: 'all',
  };
  try {
    return textsOf((await findRow(context, entity, query))?.[label]);
  } catch (error) {
    if (hasCode(error, 'forbidden', 'refused_by_policy')) return [];
    throw error;
  }
});

/** An id from another tenant would point at a stranger, so a title beside it must be its record's. */
async function assertTitleFits(
  context: ReadContext,
  field: FieldSchema,
  id: number,
  given: Json,
): Promise<void> {
  if (!isJsonObject(given) || Object.keys(given).length === 1) return;
  const { name, relationTarget: target } = field;
  const label = await labelField(field, context.schemas);
  const titles = titlesGiven(given, label);
  if (titles.length === 0 || target === undefined) return;
  const stored = label === undefined ? [] : await storedTitles(context, target, label, id);
  if (shareATitle(titles, stored)) return;
  const fact = stored.length > 0 ? `is ${quote(stored[0])}` : 'shows no such title';
  throw new SuppaError(
    'conflict',
    `${name}: the id ${id} comes with the title ${quote(titles[0])}, but ${target} ${id} ${fact}.`,
    'Nothing was written. Give the title alone, or the id alone.',
  );
}

/** The id that a relation's value stands for: an id, an enum's value or a record's title. */
export async function relatedId(
  context: ReadContext,
  field: FieldSchema,
  given: Json,
): Promise<number> {
  const { name, relationTarget } = field;
  const group = field.subType ?? relationTarget;
  if (isEnum(field) && group) return (await findEnumValue(context, group, given, name)).id;
  const id = idOf(given);
  if (id !== undefined) {
    await assertTitleFits(context, field, id, given);
    return id;
  }
  const nameField = await labelField(field, context.schemas);
  if (typeof given === 'string' && given.trim() !== '' && relationTarget && nameField) {
    return (await findByTitle(context, relationTarget, nameField, given, name)).id;
  }
  throw invalidArgument(
    `${name} points at a record of ${relationTarget ?? 'another entity'}, and ${quote(given)} names none.`,
    'Give an id, {"id": …} or a title; null clears it.',
  );
}

/** The records with these ids, each with its title, for a preview that a person can judge. */
export async function labelRecords(
  context: ReadContext,
  field: FieldSchema,
  entity: string,
  ids: number[],
): Promise<Row[]> {
  if (ids.length === 0) return [];
  const defaults = await labelProjection(field, context.schemas);
  const query = { filters: [where('id', 'in', ids)], defaults, supporting: isEnum(field) };
  const rows = await readRows(context, entity, query, { limit: ids.length, offset: 0 }).catch(
    (error: unknown) => {
      // One may be allowed to point at records that one may not read.
      if (hasCode(error, 'forbidden', 'refused_by_policy')) return ids.map((id) => ({ id }));
      throw error;
    },
  );
  const missing = ids.filter((id) => !rows.some((row) => row.id === id));
  if (missing.length === 0) return rows;
  throw new SuppaError(
    'not_found',
    `${field.name}: ${entity} has no record ${listSome(missing.map(String))}.`,
    `Find the right id with search_records on ${entity}.`,
  );
}
