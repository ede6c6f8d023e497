import { invalidArgument } from '../../base/errors.js';
import { entityName, jsonObject } from '../../core/call/argument-types.js';
import type { CallContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { entitySlots } from '../../core/read/entity-slots.js';
import {
  assertNoSources,
  sqlSources,
  sqlText,
  type SqlSources,
} from '../analysis/sql-arguments.js';
import type { Imported } from './import/import-report.js';
import { planBatchUpdate, sameValues, type Updated } from './plan-batch-update.js';
import { assertSelects, selectionArguments, selectRows } from './select-rows.js';
import { Columns } from '../tables/columns.js';

async function planComputedUpdate(
  context: CallContext,
  entity: string,
  args: SqlSources & { sql: string },
): Promise<Plan<Imported>> {
  const columns = new Columns(entity, await entitySlots(context, entity), {});
  const { planComputed } = await import('./import/plan-computed.js');
  return planComputed(context, columns, [columns.named('id', 'sql')], {
    ...args,
    mode: 'update',
    skip_invalid: false,
  });
}

export const updateRecords = defineOperation({
  name: 'update_records',
  summary:
    'Give the same values to many records, chosen by ids or by a filter, or computed values with sql. The preview has their count and a sample.',
  toolset: 'bulk',
  effect: 'change',
  gate: 'confirm',
  keywords: 'bulk mass many batch percent raise prices formula масово багато кілька',
  example: { entity_name: 'Deals', record_ids: '1,2', fields_json: '{"title":"Sample"}' },
  input: {
    entity_name: entityName,
    fields_json: jsonObject.optional().describe('New values, as in update_record'),
    ...selectionArguments,
    sql: sqlText
      .optional()
      .describe(
        "Instead of those, as in query: select id, amount * 1.1 as amount from Deals where stage = 'lead'",
      ),
    ...sqlSources,
  },
  async plan(
    { entity_name: entity, fields_json: given = {}, sql, ...selection },
    context,
  ): Promise<Plan<Updated | Imported>> {
    if (sql !== undefined) {
      if (Object.keys(given).length > 0 || (selection.record_ids ?? selection.filters_json))
        throw invalidArgument(
          'sql gives both the records and their values.',
          'Leave out fields_json, record_ids and filters_json.',
        );
      return planComputedUpdate(context, entity, { ...selection, sql });
    }
    assertNoSources(selection);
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
