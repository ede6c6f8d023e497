import { entityName, jsonValue } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { entityToCheck } from './form-entity.js';

export const validateFormSchema = defineOperation({
  name: 'validate_form_schema',
  summary: "Check a form layout's structure. Each finding has a code, a JSON path and a fix.",
  toolset: 'forms',
  effect: 'local',
  example: {
    schema_json:
      '[{"id":"a","name":"title","type":"text","label":"Title","position":{"lg":{"x":1,"y":1}}}]',
  },
  input: {
    schema_json: jsonValue.describe('A list of elements, bare or under a key'),
    entity_name: entityName.optional().describe('Check its fields too'),
  },
  async run({ schema_json, entity_name: name }, context) {
    const entity = name === undefined ? undefined : await entityToCheck(context, name);
    const verdict = (await import('./layout-checks.js')).judgeLayout(
      schema_json,
      undefined,
      entity,
    );
    if (!verdict.passed) context.markIncomplete();
    return verdict;
  },
});
