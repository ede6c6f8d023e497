import { idOf, objectsIn, omitKeys, type Json, type JsonObject } from '../../base/json.js';
import { isHtml } from '../../base/text/html.js';
import { listSome } from '../../base/text/quote.js';
import { isHtmlText, isToMany, targetOf } from '../../platform/field-kinds.js';
import type { CallContext } from '../call/call-context.js';
import { labelRecords } from '../read/related-records.js';
import { textsOf } from '../read/titles.js';
import type { Assignment } from './stored-values.js';
import { idsIn, isAddRemove } from './to-many-change.js';

/** A stored value as a person would judge it: records by title, and plain text as it was typed. */
async function shownValue(
  context: CallContext,
  { field, given }: Assignment,
  stored: Json,
  current: Json | undefined,
): Promise<Json> {
  const target = targetOf(field);
  if (target === undefined || stored === null) {
    return isHtmlText(field) && typeof given === 'string' && !isHtml(given) ? given : stored;
  }
  const ids = idsIn([stored].flat());
  const kept = objectsIn([current ?? null].flat()).filter((row) => ids.includes(idOf(row) ?? 0));
  const added = ids.filter((id) => !idsIn(kept).includes(id));
  const rows = [...kept, ...(await labelRecords(context, field, target, added))];
  return isToMany(field) ? rows : (rows[0] ?? stored);
}

function nameRecord(row: JsonObject): string {
  const [label] = Object.values(omitKeys(row, ['id', 'deletedAt'])).flatMap(textsOf);
  return `${label ?? 'record'} (id ${idOf(row) ?? '?'})`;
}

function lossWarning(
  { field, given }: Assignment,
  stored: Json,
  current: Json | undefined,
): string[] {
  if (!isToMany(field) || isAddRemove(given)) return [];
  const dropped = objectsIn(current).filter((row) => !idsIn(stored).includes(idOf(row) ?? 0));
  if (dropped.length === 0) return [];
  return [
    `Replacing ${field.name} drops ${listSome(dropped.map(nameRecord), 25)}. ` +
      'To keep them, give {"add": […]} instead of an array.',
  ];
}

export async function describeChange(
  context: CallContext,
  assignments: Assignment[],
  values: JsonObject,
  current: JsonObject,
): Promise<{ proposed: JsonObject; warnings: string[] }> {
  const described = await Promise.all(
    assignments.map(async (one) => {
      const { name } = one.field;
      const stored = values[name] ?? null;
      const shown = await shownValue(context, one, stored, current[name]);
      return { name, shown, warnings: lossWarning(one, stored, current[name]) };
    }),
  );
  return {
    proposed: Object.fromEntries(described.map(({ name, shown }) => [name, shown])),
    warnings: described.flatMap(({ warnings }) => warnings),
  };
}
