import { entityName, flag, jsonObject, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { subjectId, titleArgument } from '../../core/read/name-or-id.js';
import { planUpdate } from '../../core/write/plan-update.js';

export const updateRecord = defineOperation({
  name: 'update_record',
  summary: 'Change fields of one record of any entity.',
  toolset: 'records',
  effect: 'change',
  gate: 'confirm',
  example: { entity_name: 'Deals', record_id: 1, fields_json: '{"amount":5}' },
  positional: ['entity_name', 'record_id'],
  input: {
    entity_name: entityName,
    record_id: recordId.optional(),
    record: titleArgument.describe('Or its title or code'),
    fields_json: jsonObject.describe(
      'New values by field; null clears. A relation is an id or a title, an enum its value, ' +
        'a to-many field {"add":[…],"remove":[…]}. {"append":"…"} adds to a text',
    ),
    merge: flag('Patch json fields one level deep'),
  },
  async plan({ entity_name: entity, record, record_id, fields_json: values, merge }, context) {
    const given = { what: 'record', name: record, id: record_id };
    const id = await subjectId(context, { entity }, given);
    return planUpdate(context, { entity, id, values, merge });
  },
});
