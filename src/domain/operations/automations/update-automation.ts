import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { flag, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { editedGraph } from './edit-graph.js';
import { edgesArgument, nodesArgument, zoneArgument } from './graph-arguments.js';
import { graphDifferences } from './graph-differences.js';
import { nodeCatalogue } from './node-types.js';
import { preFlight } from './pre-flight.js';
import { planPublishing } from './publish-automation.js';
import {
  automationTarget,
  draftOf,
  isSameGraph,
  automationArguments,
  namedAutomation,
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
  positional: ['automation_id'],
  input: {
    ...automationArguments,
    name: shortText.optional(),
    nodes_json: nodesArgument.optional(),
    edges_json: edgesArgument.optional(),
    description: z.string().optional(),
    timezone: zoneArgument,
    publish: flag('Also make it the version that runs'),
  },
  async plan(args, context) {
    const { name, description, timezone, nodes_json: nodes, edges_json: edges } = args;
    if ((name ?? description ?? nodes ?? edges ?? timezone) === undefined)
      throw invalidArgument(
        'The call changes nothing.',
        'Give a name, a description, a timezone, nodes or edges.',
      );
    const automation = await namedAutomation(context, args);
    const old = (nodes ?? edges ?? timezone) ? draftOf(automation) : undefined;
    const draft =
      old && editedGraph(context, old, { nodes, edges, timezone }, await nodeCatalogue(context));
    if (draft) await preFlight(context, draft, old);
    const values = context.codecs.automations.row({ name, description, draft }, automation);
    if (args.publish)
      return planPublishing(context, automation, draft ?? draftOf(automation), values);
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
