export type Json = string | number | boolean | null | Json[] | JsonObject;

export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The members that JSON text would hold. */
export function entriesOf(object: JsonObject): [string, Json][] {
  return Object.entries(object).flatMap(([key, value]): [string, Json][] =>
    value === undefined ? [] : [[key, value]],
  );
}

export function mapValues(
  object: JsonObject,
  change: (value: Json, key: string) => Json,
): JsonObject {
  return Object.fromEntries(entriesOf(object).map(([key, value]) => [key, change(value, key)]));
}

export function omitKeys(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(entriesOf(object).filter(([key]) => !keys.includes(key)));
}

export function valueAt(value: Json | undefined, ...path: string[]): Json | undefined {
  return path.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
}

export function textAt(value: Json | undefined, ...path: string[]): string | undefined {
  const found = valueAt(value, ...path);
  return typeof found === 'string' ? found : undefined;
}

/** The id in `5`, `"5"` or `{"id": 5}`: the three ways to point at a record. */
export function idOf(value: Json | undefined): number | undefined {
  const bare = isJsonObject(value) ? value.id : value;
  const id = typeof bare === 'string' && /^[1-9]\d*$/.test(bare) ? Number(bare) : bare;
  return typeof id === 'number' && Number.isSafeInteger(id) && id > 0 ? id : undefined;
}

/** The objects in a list, and nothing for anything else. */
export const objectsIn = (value: Json | undefined): JsonObject[] =>
  Array.isArray(value) ? value.filter(isJsonObject) : [];

export const objectOr = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});

/** One level deep. `null` removes a key. */
export function patched(stored: JsonObject, patch: JsonObject): JsonObject {
  const removed = entriesOf(patch).flatMap(([key, value]) =>
    value === null && stored[key] !== null ? [key] : [],
  );
  return omitKeys({ ...stored, ...Object.fromEntries(entriesOf(patch)) }, removed);
}

/** Missing, null, or an empty text, list or object. */
export const isBlank = (value: Json | undefined): boolean =>
  value === undefined ||
  value === null ||
  (typeof value !== 'number' && typeof value !== 'boolean' && Object.keys(value).length === 0);

export function idsIn(value: Json | undefined): number[] {
  return Array.isArray(value) ? value.flatMap((item) => idOf(item) ?? []) : [];
}
