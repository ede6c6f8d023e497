import { SuppaError } from '../../base/errors.js';
import {
  idOf,
  isJsonObject,
  omitKeys,
  textAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { listSome, quote } from '../../base/text/quote.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import { shareATitle, titlesGiven } from './given-titles.js';
import { readRows } from './read-rows.js';
import { inLanguage, textsOf } from './titles.js';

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

/** Ids differ between tenants, so beside a value or a title an id only tells namesakes apart. */
function matchesOfObject(rows: Row[], given: JsonObject, group: string): Row[] {
  // A row of Enums holds its group under `name`.
  const names = titlesGiven(given.name === group ? omitKeys(given, ['name']) : given, 'value');
  const named = new Set(names.flatMap((name) => matchesOfName(rows, name)));
  const byId = rows.filter((row) => row.id === idOf(given));
  return names.length === 0 || byId.some((row) => named.has(row)) ? byId : [...named];
}

function matchesOfName(rows: Row[], typed: string): Row[] {
  const byValue = rows.filter((row) => row.value === typed);
  if (byValue.length > 0) return byValue;
  return rows.filter((row) => shareATitle([...textsOf(row.value), ...textsOf(row.title)], [typed]));
}

function matches(rows: Row[], given: Json, group: string): Row[] {
  if (isJsonObject(given)) return matchesOfObject(rows, given, group);
  const byId = rows.filter((row) => row.id === idOf(given));
  const [typed = ''] = textsOf(given);
  const byValue = rows.filter((row) => row.value === typed);
  // The number 2 may be one row's id and another's value, and then it is ambiguous.
  if (typeof given === 'number') return [...new Set([...byId, ...byValue])];
  const byName = matchesOfName(rows, typed);
  return byName.length > 0 ? byName : byId;
}

/** The row of an enum group that a value, a title in any language or an id stands for. */
export async function findEnumValue(
  context: ReadContext,
  group: string,
  given: Json,
  what: string,
): Promise<Row> {
  const rows = await enumValues(context, group);
  const [found, ...others] = matches(rows, given, group);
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

/** By value, in SUPPA_LANG. */
export async function enumTitles(
  context: ReadContext,
  field: FieldSchema,
): Promise<Map<string, string>> {
  const rows = await enumValues(context, field.subType ?? field.relationTarget ?? '');
  return new Map(
    rows.map((row) => {
      const value = textAt(row, 'value') ?? '';
      return [value, inLanguage(row.title, context.language) ?? value];
    }),
  );
}
