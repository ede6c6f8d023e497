import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { editedGraph } from './edit-graph.js';
import { edgesArgument, nodesArgument, zoneArgument } from './graph-arguments.js';
import { graphDifferences } from './graph-differences.js';
import { nodeCatalogue } from './node-types.js';
import { preFlight } from './pre-flight.js';
import {
  automationTarget,
  draftOf,
  isSameGraph,
  readAutomation,
  writeAutomation,
} from './stored-automation.js';

export const updateAutomation = defineOperation({
  name: 'update_automation',
  summary:
    "Change an automation's draft. Give every node, or every edge; keys that a kept one leaves out stay, and null removes one.",
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  example: { automation_id: 1, name: 'Renamed' },
  input: {
    automation_id: recordId,
    name: shortText.optional(),
    nodes_json: nodesArgument.optional(),
    edges_json: edgesArgument.optional(),
    description: z.string().optional(),
    timezone: zoneArgument,
  },
  async plan(
    { automation_id, name, description, timezone, nodes_json: nodes, edges_json: edges },
    context,
  ) {
    if ((name ?? description ?? nodes ?? edges ?? timezone) === undefined)
      throw invalidArgument(
        'The call changes nothing.',
        'Give a name, a description, a timezone, nodes or edges.',
      );
    const automation = await readAutomation(context, automation_id);
    const old = (nodes ?? edges ?? timezone) ? draftOf(automation) : undefined;
    const draft =
      old && editedGraph(context, old, { nodes, edges, timezone }, await nodeCatalogue(context));
    if (draft) await preFlight(context, draft, old);
    const values = context.codecs.automations.row({ name, description, draft }, automation);
    return {
      target: automationTarget(automation),
      explain: () => ({ summary: { graph: old && draft ? graphDifferences(old, draft) : [] } }),
      steps: () =>
        writeAutomation(
          context,
          automation,
          values,
          (after) => !draft || isSameGraph(after.draft, draft),
        ),
    };
  },
});
