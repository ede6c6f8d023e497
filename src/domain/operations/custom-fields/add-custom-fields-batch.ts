import { entityName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { fieldsArgument } from '../../core/write/fields/field-input.js';
import { membershipArguments } from './membership.js';
import { planAddCustom } from './plan-add-custom.js';

export const addCustomFieldsBatch = defineOperation({
  name: 'add_custom_fields_batch',
  summary: 'Create several custom fields at once. One bad entry creates none.',
  toolset: 'custom-fields',
  effect: 'create',
  example: {
    entity_name: 'Companies',
    context_field: 'city',
    context_value: 'Київ',
    fields_json: '[{"name":"floor","type":"integer"}]',
  },
  input: {
    entity_name: entityName,
    fields_json: fieldsArgument.refine((fields) => fields.length > 0, 'must not be empty'),
    ...membershipArguments,
  },
  plan: (args, context) => planAddCustom(context, args.entity_name, args.fields_json, args),
});
