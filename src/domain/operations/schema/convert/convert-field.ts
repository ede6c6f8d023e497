import { entityName, jsonObject, shortText } from '../../../core/call/argument-types.js';
import { defineOperation } from '../../../core/call/define-operation.js';
import { oneFieldArguments } from '../../../core/write/fields/field-input.js';
import { tableArguments } from '../../tables/table-arguments.js';

export const convertField = defineOperation({
  name: 'convert_field',
  summary:
    "Change a field's type with its data: text to a number, a date, an enum of its values or a relation by title, and back. The old field is kept, and undo swaps back.",
  keywords:
    'type dropdown list choice turn into змінити тип поля перетворити на список число дату довідник',
  toolset: 'schema',
  effect: 'change',
  gate: 'confirm',
  undoable: true,
  example: { entity_name: 'Companies', field_name: 'city', field_type: 'enum' },
  input: {
    entity_name: entityName,
    field_name: shortText,
    field_type: shortText.describe(
      'text, integer, numeric, boolean, date, timestamp, enum or relation',
    ),
    relation_entity: oneFieldArguments.relation_entity,
    mapping_json: jsonObject.optional().describe('{"old value": its replacement, or null}'),
    date_order: tableArguments.date_order,
    decimal: tableArguments.decimal,
  },
  plan: async (args, context) =>
    (await import('./plan-conversion.js')).planConversion(context, args),
});
