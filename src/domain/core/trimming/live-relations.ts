import { isJsonObject, mapValues, omitKeys, type Json } from '../../base/json.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';

const MARKS = ['id', 'deletedAt'];

function trimRelation(value: Json, projection: Projection): Json {
  if (Array.isArray(value)) return value.map((item) => trimRelation(item, projection));
  if (!isJsonObject(value)) return value;
  // Json data may come whole, with a key of that name. A relation has only what was asked of it.
  const isRelation = Object.keys(value).every((key) => key in projection || MARKS.includes(key));
  const unasked = isRelation && value.deletedAt === null && !('deletedAt' in projection);
  return mapValues(unasked ? omitKeys(value, ['deletedAt']) : value, (inner, field) =>
    trimField(inner, projection[field]),
  );
}

function trimField(value: Json, asked: Projection[string] | undefined): Json {
  return typeof asked === 'object' ? trimRelation(value, asked) : value;
}

/** Drops the `deletedAt: null` that the platform adds to each relation it expands. */
export function withoutLiveMarks(row: Row, projection: Projection): Row {
  return { ...mapValues(row, (value, field) => trimField(value, projection[field])), id: row.id };
}
