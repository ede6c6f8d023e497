import { SuppaError } from '../../base/errors.js';
import { fold } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { quote } from '../../base/text/quote.js';
import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { nodeCatalogue } from './node-types.js';

export const getAutomationNodeSchema = defineOperation({
  name: 'get_automation_node_schema',
  summary: 'Show the parameters of one node type.',
  toolset: 'automations',
  effect: 'read',
  example: { node_type: 'emailSend' },
  input: { node_type: shortText },
  async run({ node_type }, context) {
    const { source, types, outputs } = await nodeCatalogue(context);
    const found = types.find(({ type }) => fold(type) === fold(node_type));
    if (found) return { ...found, outputs: outputs.get(found.type) ?? [], source };
    const hint = nearestHint(
      node_type,
      types.map(({ type }) => type),
    );
    throw new SuppaError(
      'not_found',
      `No node type ${quote(node_type)} is known (source: ${source}).${hint}`,
      'list_automation_node_types lists them.',
    );
  },
});
