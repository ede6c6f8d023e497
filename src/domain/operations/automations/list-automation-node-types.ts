import { holdsEveryWord } from '../../base/text/names.js';
import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { nodeCatalogue } from './node-types.js';

export const listAutomationNodeTypes = defineOperation({
  name: 'list_automation_node_types',
  summary:
    "List node types: from the tenant's catalogue, else its automations, else a built-in pair.",
  toolset: 'automations',
  effect: 'read',
  example: {},
  input: { search: shortText.optional() },
  async run({ search = '' }, context) {
    const { source, types } = await nodeCatalogue(context);
    return types
      .filter(({ type, label = '' }) => holdsEveryWord(`${type} ${label}`, search))
      .map(({ type, label, trigger }) => ({ type, label, trigger, source }));
  },
});
