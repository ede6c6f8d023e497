import { objectOr } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { holdsEveryWord } from '../../base/text/names.js';
import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { nodeCatalogue } from './node-types.js';

const ALL_THAT_IS_KNOWN =
  'No tool knows more of events or of ={{ }} expressions than the examples show. A time is ISO or an expression, never +3d. Tell the user what you guess, to be tried in Suppa.';

export const listAutomationNodeTypes = defineOperation({
  name: 'list_automation_node_types',
  summary:
    "List node types with their parameters, outputs and examples: from the tenant's catalogue, else its automations, else a built-in pair.",
  toolset: 'automations',
  effect: 'read',
  example: {},
  input: { search: shortText.optional() },
  async run({ search = '' }, context) {
    const { source, types, outputs, examples } = await nodeCatalogue(context);
    context.note(forAgent('hint', ALL_THAT_IS_KNOWN));
    return types
      .filter(({ type, label = '' }) => holdsEveryWord(`${type} ${label}`, search))
      .map(({ type, label, trigger, parameters }) => ({
        type,
        label,
        trigger,
        source,
        parameters: Object.keys(objectOr(parameters)),
        outputs: outputs.get(type),
        example: examples.get(type),
      }));
  },
});
