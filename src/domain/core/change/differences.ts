import { stringify } from 'safe-stable-stringify';
import {
  entriesOf,
  idOf,
  isJsonObject,
  objectOr,
  textAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import type { ChangedRow } from '../call/changed-row.js';
import { isRandomId } from './write-digest.js';

/** A list of named things, such as a form's elements, by their names. */
function byName(value: Json | undefined): JsonObject | undefined {
  if (!Array.isArray(value)) return isJsonObject(value) ? value : undefined;
  const entries = value.flatMap((item) => {
    const name = textAt(item, 'name') ?? textAt(item, 'id');
    return name === undefined ? [] : [[name, item] as const];
  });
  const named = Object.fromEntries(entries);
  return Object.keys(named).length === value.length ? named : undefined;
}

function withoutRandomIds(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutRandomIds);
  if (!isJsonObject(value)) return value;
  const kept = entriesOf(value).filter(([key, inner]) => !isRandomId(key, inner));
  return Object.fromEntries(kept.map(([key, inner]) => [key, withoutRandomIds(inner)]));
}

/** The names that both lists have, in the order of the first. */
const sharedNames = (own: JsonObject, other: JsonObject): string[] =>
  Object.keys(own).filter((name) => name in other);

function differing(before: Json, after: Json): [Json, Json] | undefined {
  if (stringify(before) === stringify(after)) return undefined;
  const [old, next] = [byName(before), byName(after)];
  if (!old || !next || idOf(after) !== undefined) return [before, after];
  const sides: [JsonObject, JsonObject] = [{}, {}];
  for (const key of new Set([...Object.keys(next), ...Object.keys(old)])) {
    const inner = differing(old[key] ?? null, next[key] ?? null);
    if (inner) [sides[0][key], sides[1][key]] = inner;
  }
  const orders = Array.isArray(after) && differing(sharedNames(old, next), sharedNames(next, old));
  if (orders) [sides[0]['(order)'], sides[1]['(order)']] = orders;
  return Object.keys(sides[1]).length > 0 ? sides : undefined;
}

/** A form or an automation is stored as a few large values, of which a change touches little. */
export function withOnlyDifferences(row: ChangedRow): ChangedRow {
  const [before, after] = [row.before, row.after].map((side) => side && withoutRandomIds(side));
  if (row.action !== 'update' || !before || !after)
    return { ...row, after: after === undefined ? undefined : objectOr(after) };
  const [old, next] = differing(before, after) ?? [];
  return { ...row, before: objectOr(old), after: objectOr(next) };
}
