import type { JsonObject } from '../../../domain/json.js';
import type { Selection } from '../../../domain/ports/records-api.js';
import { allOf, where } from '../../../domain/query/filters.js';
import { ASSUMED_KEYS } from './routes.js';

export const withIds = (ids: number[]): JsonObject => allOf(where('id', 'in', ids));

/** What `search` and `select` have in common. */
export function selectionBody({ filters = [], text = '', deletedScope }: Selection): JsonObject {
  return {
    conditions: allOf(...filters),
    searchValue: text,
    getAccessByFields: false,
    ...(deletedScope && deletedScope !== 'active' && { [ASSUMED_KEYS.deletedScope]: deletedScope }),
  };
}
