import { entityName, flag, jsonObject, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { planUpdate } from '../../core/write/plan-update.js';

export const updateRecord = defineOperation({
  name: 'update_record',
  summary: 'Change fields of one record of any entity.',
  toolset: 'records',
  effect: 'change',
  gate: 'confirm',
  example: { entity_name: 'Deals', record_id: 1, fields_json: '{"amount":5}' },
  input: {
    entity_name: entityName,
    record_id: recordId,
    fields_json: jsonObject.describe(
      'New values by field; null clears. A relation is an id or a title, an enum its value, ' +
        'a to-many field {"add":[…],"remove":[…]}',
    ),
    merge: flag('Patch json fields one level deep instead of replacing them'),
  },
  plan: ({ entity_name: entity, record_id: id, fields_json: values, merge }, context) =>
    planUpdate(context, { entity, id, values, merge }),
});
