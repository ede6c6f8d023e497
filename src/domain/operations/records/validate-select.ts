import { entityName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { findPathProblems } from '../../core/read/field-path.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { filtersArgument } from '../../platform/filters.js';
import { orderArgument } from '../../platform/order.js';
import { projectionArgument } from '../../platform/projection.js';

export const validateSelect = defineOperation({
  name: 'validate_select',
  summary:
    "Check a projection, filters and order against an entity's schema without running them. " +
    'Names each path that does not resolve, and the nearest real one.',
  toolset: 'records',
  effect: 'read',
  example: { entity_name: 'Deals', fields_json: '{"title":true}' },
  input: {
    entity_name: entityName,
    fields_json: projectionArgument,
    filters_json: filtersArgument,
    order_by: orderArgument,
  },
  async run({ entity_name, fields_json: fields, filters_json: filters, order_by: order }, context) {
    // With no path to follow, nothing else would notice a wrong entity.
    await context.schemas.of(entity_name);
    const problems = await findPathProblems(context.schemas, entity_name, {
      fields,
      filters,
      order,
    });
    if (problems.length > 0) context.markIncomplete();
    // Refuses the values that a search would refuse, such as an ambiguous date.
    else await prepareFilters(context, entity_name, filters);
    return { passed: problems.length === 0, problems };
  },
});
