import { invalidArgument } from '../../base/errors.js';
import { idsIn, isJsonObject, type Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { relatedId } from '../read/related-records.js';

const MOST_ITEMS = 1000;

export function isAddRemove(given: Json | undefined): boolean {
  return isJsonObject(given) && !('id' in given);
}

async function readIds(
  context: ReadContext,
  field: FieldSchema,
  given: Json = null,
): Promise<number[]> {
  const items = given === null ? [] : [given].flat();
  if (items.length > MOST_ITEMS) {
    throw invalidArgument(`${field.name} lists over ${MOST_ITEMS} records.`, 'Add them in parts.');
  }
  const ids: number[] = [];
  for (const item of items) ids.push(await relatedId(context, field, item));
  return ids;
}

/** The whole new list, since the platform can only replace one. */
export async function toManyIds(
  context: ReadContext,
  field: FieldSchema,
  given: Json,
  current: Json | undefined,
): Promise<number[]> {
  if (!isJsonObject(given) || !isAddRemove(given)) {
    return [...new Set(await readIds(context, field, given))];
  }
  const { add, remove, ...strangers } = given;
  if (Object.keys(strangers).length > 0 || (add === undefined && remove === undefined)) {
    throw invalidArgument(
      `${field.name} holds several records, and ${quote(given)} does not say which.`,
      'Give {"add": […], "remove": […]}, or an array to replace them all.',
    );
  }
  const [added, removed] = [
    await readIds(context, field, add),
    await readIds(context, field, remove),
  ];
  const both = added.find((id) => removed.includes(id));
  if (both !== undefined) {
    throw invalidArgument(`${field.name} both adds and removes ${both}.`, 'Keep it in one list.');
  }
  return [...new Set([...idsIn(current), ...added])].filter((id) => !removed.includes(id));
}
