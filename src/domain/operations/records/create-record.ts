import * as z from 'zod';
import { isJsonObject, type JsonObject } from '../../base/json.js';
import { entityName, jsonValue } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { planCreate, planCreateMany } from '../../core/write/plan-create.js';
import type { Row } from '../../ports/records-api.js';

const MOST_ROWS = 1000;

const oneOrMany = z.custom<JsonObject | JsonObject[]>((given) => {
  const rows = [jsonValue.parse(given)].flat();
  return rows.length > 0 && rows.length <= MOST_ROWS && rows.every(isJsonObject);
}, `must be an object of values, or an array of 1 to ${MOST_ROWS} of them`);

export const createRecord = defineOperation({
  name: 'create_record',
  summary:
    'Create a record in any entity, or several in one request. Time spent is a record of TimeTracking.',
  keywords: 'log time spent hours списати записати час години',
  toolset: 'records',
  effect: 'create',
  example: { entity_name: 'Deals', fields_json: '{"title":"Sample"}' },
  input: {
    entity_name: entityName,
    fields_json: oneOrMany.describe(
      "Values by field, or an array of such objects. A relation is an id or a title, an enum its value. Tabular rows go under the part's name",
    ),
  },
  plan: ({ entity_name: entity, fields_json: values }, context): Promise<Plan<Row | Row[]>> =>
    Array.isArray(values)
      ? planCreateMany(context, entity, values)
      : planCreate(context, { entity, values }),
});
