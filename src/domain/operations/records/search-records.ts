import {
  deletedScope,
  entityName,
  flag,
  paging,
  recordIds,
  shortText,
} from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listProjection } from '../../core/read/default-projection.js';
import { IS_DELETED_ROW } from '../../core/read/exact/exact-reader.js';
import { listByIds } from '../../core/read/list-by-ids.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import type { RowQuery } from '../../core/read/read-rows.js';
import { givenFilters, readFilters } from '../../platform/filters.js';
import { orderArgument } from '../../platform/order.js';
import { projectionArgument } from '../../platform/projection.js';

export const includeDeletedRelations = flag('Also show deleted related records');

export const searchRecords = defineOperation({
  name: 'search_records',
  summary:
    'Search and filter the records of any entity. Without fields_json a row has its title and ' +
    'main fields. For totals, use query.',
  toolset: 'records',
  effect: 'read',
  example: { entity_name: 'Deals', search: 'a' },
  input: {
    entity_name: entityName,
    filters_json: givenFilters,
    match_any: flag('One of the filters is enough'),
    record_ids: recordIds.optional(),
    fields_json: projectionArgument,
    search: shortText.optional().describe('Full-text search'),
    order_by: orderArgument,
    deleted_scope: deletedScope,
    include_deleted_relations: includeDeletedRelations,
    ...paging(),
  },
  async run(args, context) {
    const { entity_name: entity, fields_json: fields, deleted_scope } = args;
    const given = args.filters_json ?? [];
    const filters = readFilters(
      args.match_any ? { operator: 'or', filters: [given].flat() } : given,
    );
    const defaults = fields ?? (await listProjection(context, await context.schemas.of(entity)));
    const asksForOrphans =
      deleted_scope === 'deleted' && (await context.schemas.isTabularPart(entity));
    const query: RowQuery = {
      filters: [
        ...(await prepareFilters(context, entity, filters)),
        ...(asksForOrphans ? [IS_DELETED_ROW] : []),
      ],
      text: args.search,
      order: args.order_by,
      deletedScope: asksForOrphans ? 'all' : deleted_scope,
      includeDeletedRelations: asksForOrphans || args.include_deleted_relations,
      defaults: deleted_scope === 'active' ? defaults : { ...defaults, deletedAt: true as const },
      fields,
    };
    return listByIds(context, entity, args.record_ids, query, args);
  },
});
