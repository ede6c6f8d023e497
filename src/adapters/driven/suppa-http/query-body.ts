import type { JsonObject } from '../../../domain/json.js';
import type { Arrangement, Selection } from '../../../domain/ports/records-api.js';
import { allOf, where } from '../../../domain/query/filters.js';
import type { Wire } from './routes.js';

export const withIds = (ids: number[]): JsonObject => allOf(where('id', 'in', ids));

/** What `search` and `select` have in common. */
export function selectionBody(
  { filters = [], text = '', deletedScope }: Selection,
  { keys }: Wire,
): JsonObject {
  return {
    conditions: allOf(...filters),
    searchValue: text,
    getAccessByFields: false,
    ...(deletedScope && deletedScope !== 'active' && { [keys.deletedScope]: deletedScope }),
  };
}

/** Descending is the reading order. */
export function arrangedOrder({ field, id }: Arrangement): JsonObject {
  return { field, order: 'desc', function: '#custom_order', args: [id] };
}
