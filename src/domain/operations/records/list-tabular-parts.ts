import { forAgent } from '../../base/notices.js';
import { entityName, paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import { compactSummary } from './list-entities.js';

export const listTabularParts = defineOperation({
  name: 'list_tabular_parts',
  summary:
    'List the tabular parts (ТЧ) of an entity: tables of rows that each record owns. ' +
    'Read and write them with the record tools, filtered by owner.',
  toolset: 'records',
  effect: 'read',
  example: { entity_name: 'Deals' },
  input: { entity_name: entityName, ...paging(100) },
  async run({ entity_name, ...window }, context) {
    const parts = await context.schemas.tabularParts(entity_name);
    if (parts.length === 0) context.note(forAgent('empty', `${entity_name} has no tabular parts.`));
    return slicePage(context, window, parts.map(compactSummary));
  },
});
