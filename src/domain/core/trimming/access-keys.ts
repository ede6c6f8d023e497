import { isJsonObject, omitKeys, type Json } from '../../base/json.js';

/** By name and not by the `$` prefix, so that a key which the platform adds later is kept. */
export const ACCESS_KEYS = ['$readAccess', '$updateAccess', '$instanceAccess'];

/**
 * Drops the field lists that the platform repeats on every row. Only from a record itself: inside
 * a value, such as a json field, these names are the user's data.
 */
export function withoutAccessKeys(reply: Json): Json {
  const strip = (row: Json): Json =>
    isJsonObject(row) && ACCESS_KEYS.some((key) => key in row) ? omitKeys(row, ACCESS_KEYS) : row;
  return Array.isArray(reply) ? reply.map(strip) : strip(reply);
}
