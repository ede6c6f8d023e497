import { isJsonObject, mapValues, omitKeys, type Json } from '../../base/json.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';

function trimRelation(value: Json, projection: Projection): Json {
  if (Array.isArray(value)) return value.map((item) => trimRelation(item, projection));
  if (!isJsonObject(value)) return value;
  const unasked = value.deletedAt === null && !('deletedAt' in projection);
  return mapValues(unasked ? omitKeys(value, ['deletedAt']) : value, (inner, field) =>
    trimField(inner, projection[field]),
  );
}

function trimField(value: Json, asked: Projection[string] | undefined): Json {
  return typeof asked === 'object' ? trimRelation(value, asked) : value;
}

/**
 * Drops the `deletedAt: null` that the platform adds to each relation it expands. Only for a
 * projection of our own, where every nested object is known to be a relation and not json data.
 */
export function withoutLiveMarks(row: Row, projection: Projection): Row {
  return { ...mapValues(row, (value, field) => trimField(value, projection[field])), id: row.id };
}
