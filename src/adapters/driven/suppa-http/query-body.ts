import type { JsonObject } from '../../../domain/base/json.js';
import { allOf, anyOf, where } from '../../../domain/platform/filters.js';
import type { Arrangement, Query } from '../../../domain/ports/records-api.js';
import type { Wire } from './routes.js';

/** Spelt as the vendor's clients delete: a tenant that misread a condition here would delete every row. */
export const withIds = (ids: number[]): JsonObject =>
  (ids.length === 1 ? allOf : anyOf)(...ids.map((id) => where('id', '=', id)));

/** What `search` and `select` have in common. */
export function selectionBody(
  { filters = [], text = '', deletedScope, includeDeletedRelations = false }: Omit<Query, 'fields'>,
  { keys }: Wire,
): JsonObject {
  return {
    conditions: allOf(...filters),
    searchValue: text,
    getAccessByFields: false,
    // The platform's default is unknown.
    includeDeletedRelations,
    ...(deletedScope && deletedScope !== 'active' && { [keys.deletedScope]: deletedScope }),
  };
}

/** Descending is the reading order. */
export function arrangedOrder({ field, id }: Arrangement): JsonObject {
  return { field, order: 'desc', function: '#custom_order', args: [id] };
}
