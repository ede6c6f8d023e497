import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { idOf, type Json } from '../../base/json.js';
import { meansMe } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import { isEnum } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { oncePerCall, type CallContext } from '../operation/call-context.js';
import { findByName } from '../read/find-by-name.js';
import { USERS } from '../read/nameables.js';
import { readRows } from '../read/read-rows.js';
import { labelField, labelProjection } from '../read/titles.js';
import { currentUser } from '../session/current-user.js';
import { findEnumValue } from './enum-values.js';

export function findUser(context: CallContext, typed: string, what: string): Promise<Row> {
  return meansMe(typed) ? currentUser(context) : findByName(context, USERS, typed, what);
}

export const findByTitle = oncePerCall(
  (context, entity: string, nameField: string, typed: string, what: string) =>
    entity === USERS.entity
      ? findUser(context, typed, what)
      : findByName(context, { entity, nameField }, typed, what),
);

/** The id that a relation's value stands for: an id, an enum's value or a record's title. */
export async function relatedId(
  context: CallContext,
  field: FieldSchema,
  given: Json,
): Promise<number> {
  const { name, relationTarget } = field;
  const group = field.subType ?? relationTarget;
  if (isEnum(field) && group) return (await findEnumValue(context, group, given, name)).id;
  const id = idOf(given);
  if (id !== undefined) return id;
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
  context: CallContext,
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
