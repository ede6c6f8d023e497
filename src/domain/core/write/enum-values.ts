import { SuppaError } from '../../base/errors.js';
import { idOf, isJsonObject, textAt, type Json } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import { oncePerCall, type CallContext } from '../operation/call-context.js';
import { readRows } from '../read/read-rows.js';
import { textsOf } from '../read/titles.js';

const MOST_VALUES = 10_000;

export const enumValues = oncePerCall((context, group: string) =>
  readRows(
    context,
    'Enums',
    {
      filters: [where('name', '=', group)],
      defaults: { value: true, title: true },
      supporting: true,
    },
    { limit: MOST_VALUES, offset: 0 },
  ),
);

function matches(rows: Row[], given: Json): Row[] {
  const byId = rows.filter((row) => row.id === idOf(given));
  if (isJsonObject(given)) return byId;
  const [typed = ''] = textsOf(given);
  const byValue = rows.filter((row) => row.value === typed);
  // The number 2 may be one row's id and another's value, and then it is ambiguous.
  if (typeof given === 'number') return [...new Set([...byId, ...byValue])];
  const byAnyName = rows.filter((row) =>
    [...textsOf(row.value), ...textsOf(row.title)].some((name) => fold(name) === fold(typed)),
  );
  return [byValue, byAnyName].find((found) => found.length > 0) ?? byId;
}

/** The row of an enum group that a value, a title in any language or an id stands for. */
export async function findEnumValue(
  context: CallContext,
  group: string,
  given: Json,
  what: string,
): Promise<Row> {
  const rows = await enumValues(context, group);
  const [found, ...others] = matches(rows, given);
  if (found && others.length === 0) return { id: found.id, value: found.value };
  const named = (row: Row): string => `${textAt(row, 'value') ?? ''} (id ${row.id})`;
  if (found) {
    throw new SuppaError(
      'ambiguous',
      `${what} ${quote(given)} matches ${listSome([found, ...others].map(named))}.`,
      'Nothing was written. Give the value as text, or as {"id": …}.',
    );
  }
  throw new SuppaError(
    'not_found',
    `${what} has no value ${quote(given)}.`,
    `Use one of: ${listSome(rows.map(named), 30) || `(the group ${group} is empty)`}.`,
  );
}
