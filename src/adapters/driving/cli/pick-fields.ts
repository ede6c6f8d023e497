import { SuppaError } from '../../../domain/base/errors.js';
import {
  entriesOf,
  isJsonObject,
  mapValues,
  objectsIn,
  type Json,
  type JsonObject,
} from '../../../domain/base/json.js';
import { nearestHint } from '../../../domain/base/text/nearest.js';
import { listSome, quote } from '../../../domain/base/text/quote.js';
import { readProjection, type Projection } from '../../../domain/platform/projection.js';

const memberOf = (row: JsonObject, name: string): Json | undefined =>
  Object.hasOwn(row, name) ? row[name] : undefined;

function nested(value: Json, asked: Projection[string]): Json {
  if (typeof asked !== 'object') return value;
  if (Array.isArray(value)) return value.map((item) => nested(item, asked));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(asked).map(([name, inner]) => [
      name,
      nested(memberOf(value, name) ?? null, inner),
    ]),
  );
}

function leafAt(value: Json, [name, ...rest]: string[]): Json {
  if (name === undefined) return value;
  if (Array.isArray(value)) return value.map((item) => leafAt(item, [name, ...rest]));
  return isJsonObject(value) ? leafAt(memberOf(value, name) ?? null, rest) : null;
}

/** Where there is no value to look into, as in an empty list, nothing speaks against a name. */
function assertPresent(rows: Json[], path: string): void {
  let values = rows;
  for (const name of path.split('.')) {
    const filled = values.flat().filter((value) => value !== null);
    const known = [...new Set(objectsIn(filled).flatMap((row) => entriesOf(row).map(([k]) => k)))];
    if (filled.length > 0 && !known.includes(name)) {
      throw new SuppaError(
        'unknown_field',
        `--fields names ${quote(path)}, and the answer has no ${quote(name)}.${nearestHint(name, known)}`,
        known.length > 0 ? `It has: ${listSome(known, 30)}.` : 'It has no fields there.',
      );
    }
    values = objectsIn(filled).map((row) => memberOf(row, name) ?? null);
  }
}

/** An answer such as my_work's, whose rows stand in lists under its keys. */
function sectionsOf(value: Json, paths: string[]): Json[][] {
  if (!isJsonObject(value) || 'id' in value) return [];
  if (paths.some((path) => Object.hasOwn(value, path.split('.')[0] ?? ''))) return [];
  return Object.values(value).filter(isRows);
}

const isRows = (value: Json | undefined): value is JsonObject[] =>
  Array.isArray(value) && value.every(isJsonObject);

/** These fields of each row, in this order. `flat` makes a column of each path, as `stage.name`. */
export function pickFields(value: Json, paths: string[], flat: boolean): Json {
  const projection = readProjection(paths);
  const pick = (row: Json): Json =>
    flat
      ? Object.fromEntries(paths.map((path) => [path, leafAt(row, path.split('.'))]))
      : nested(row, projection);
  const sections = sectionsOf(value, paths);
  for (const path of paths) assertPresent(sections.length > 0 ? sections.flat() : [value], path);
  if (Array.isArray(value)) return value.map(pick);
  if (sections.length === 0 || !isJsonObject(value)) return pick(value);
  return mapValues(value, (member) => (isRows(member) ? member.map(pick) : member));
}
