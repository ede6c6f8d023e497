import { defineOperation } from '../../core/call/define-operation.js';
import { ENTITY_OPTIONS } from '../../core/write/fields/builder-checks.js';
import { LIMITS } from '../../core/write/fields/field-input.js';
import { FIELD_OPTIONS, FIELD_TYPES } from '../../core/write/fields/field-types.js';

export const listFieldTypes = defineOperation({
  name: 'list_field_types',
  summary: 'List the field types, field options and entity options that the builder takes.',
  toolset: 'schema',
  effect: 'local',
  example: {},
  input: {},
  run: async () => ({
    types: FIELD_TYPES,
    field_options: [...FIELD_OPTIONS, ...Object.keys(LIMITS)],
    entity_options: ENTITY_OPTIONS,
  }),
});
