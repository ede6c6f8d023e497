import { defineOperation } from '../../core/call/define-operation.js';
import { ELEMENT_TYPES } from './element-types.js';

export const listFormFieldTypes = defineOperation({
  name: 'list_form_field_types',
  summary: 'List the documented form element types with their own props.',
  toolset: 'forms',
  effect: 'local',
  example: {},
  input: {},
  run: async () =>
    [...ELEMENT_TYPES].map(([type, { kind, props }]) => ({
      type,
      kind,
      props: props && Object.keys(props),
    })),
});
