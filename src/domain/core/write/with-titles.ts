import { unlessRefused } from '../../base/errors.js';
import { entriesOf, type Json, type JsonObject } from '../../base/json.js';
import { isToMany, targetOf } from '../../platform/field-kinds.js';
import type { CallContext } from '../call/call-context.js';
import { labelRecords } from '../read/related-records.js';
import { idsIn } from './to-many-change.js';

async function titled(
  context: CallContext,
  entity: string,
  [name, stored]: [string, Json],
): Promise<Json> {
  const field = await context.schemas.field(entity, name);
  const target = field && targetOf(field);
  const ids = idsIn([stored].flat());
  if (!field || target === undefined || ids.length === 0) return stored;
  // A list may also name rows that are yet to be created, and must not lose them.
  if (ids.length < [stored].flat().length) return stored;
  const rows = await labelRecords(context, field, target, ids);
  return isToMany(field) ? rows : (rows[0] ?? stored);
}

/** Stored values with each related record's title beside its id, where that can be read. */
export async function withTitles(
  context: CallContext,
  entity: string,
  values: JsonObject,
): Promise<JsonObject> {
  const entries = entriesOf(values).map(async (entry): Promise<[string, Json]> => [
    entry[0],
    (await unlessRefused(titled(context, entity, entry))) ?? entry[1],
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
