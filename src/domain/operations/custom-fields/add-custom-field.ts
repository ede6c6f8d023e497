import { defineOperation } from '../../core/call/define-operation.js';
import { onlyRow } from '../../core/call/plan.js';
import { fieldOfArguments, oneFieldArguments } from '../../core/write/fields/field-input.js';
import { membershipArguments } from './membership.js';
import { planAddCustom } from './plan-add-custom.js';

export const addCustomField = defineOperation({
  name: 'add_custom_field',
  summary:
    "Create a custom field in one context, such as a project. Its values go under customFields in a record's fields_json.",
  toolset: 'custom-fields',
  effect: 'create',
  example: {
    entity_name: 'Companies',
    context_field: 'city',
    context_value: 'Київ',
    field_name: 'floor',
    field_type: 'integer',
  },
  input: { ...oneFieldArguments, ...membershipArguments },
  async plan({ entity_name, context_field, context_value, set_ids, ...field }, context) {
    const plan = await planAddCustom(context, entity_name, [fieldOfArguments(field)], {
      context_field,
      context_value,
      set_ids,
    });
    return {
      ...plan,
      async *steps() {
        return onlyRow(yield* plan.steps());
      },
    };
  },
});
