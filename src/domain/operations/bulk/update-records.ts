import { invalidArgument } from '../../base/errors.js';
import { entityName, jsonObject } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { planBatchUpdate, sameValues, type Updated } from './plan-batch-update.js';
import { assertSelects, selectionArguments, selectRows } from './select-rows.js';

export const updateRecords = defineOperation({
  name: 'update_records',
  summary:
    'Give the same values to many records, chosen by ids or by a filter. The preview has their count and a sample.',
  toolset: 'bulk',
  effect: 'change',
  gate: 'confirm',
  keywords: 'bulk mass many batch масово багато кілька',
  example: { entity_name: 'Deals', record_ids: '1,2', fields_json: '{"title":"Sample"}' },
  input: {
    entity_name: entityName,
    fields_json: jsonObject.describe('New values, as in update_record'),
    ...selectionArguments,
  },
  async plan(
    { entity_name: entity, fields_json: given, ...selection },
    context,
  ): Promise<Plan<Updated>> {
    assertSelects(selection);
    if (Object.keys(given).length === 0)
      throw invalidArgument('The call changes no field.', 'Give at least one value to change.');
    const { fields, ...update } = await sameValues(context, entity, given);
    return planBatchUpdate(context, {
      ...update,
      selected: await selectRows(context, entity, selection, fields),
    });
  },
});
