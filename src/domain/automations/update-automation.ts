import * as z from 'zod';
import { invalidArgument } from '../errors.js';
import { recordId, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { assignmentsOf, storedValues } from '../records/stored-values.js';
import {
  assertUnderstood,
  dialectOf,
  edgesArgument,
  graphDifferences,
  mergedGraph,
  nodesArgument,
  storedGraph,
} from './graph.js';
import { preFlight } from './pre-flight.js';
import { readAutomation, summaryOf, writeAutomation } from './stored-automation.js';

export const updateAutomation = defineOperation({
  name: 'update_automation',
  summary:
    "Change an automation's draft. Give every node, or every edge; keys that a kept one leaves out stay, and null removes one.",
  toolset: 'automations',
  effect: 'change',
  gate: 'confirm',
  input: {
    automation_id: recordId,
    name: shortText.optional(),
    nodes_json: nodesArgument.optional(),
    edges_json: edgesArgument.optional(),
    description: z.string().optional(),
  },
  async plan({ automation_id, name, description, nodes_json: nodes, edges_json: edges }, context) {
    if ((name ?? description ?? nodes ?? edges) === undefined)
      throw invalidArgument(
        'The call changes nothing.',
        'Give a name, a description, nodes or edges.',
      );
    const automation = await readAutomation(context, automation_id);
    const { table, row, draft } = automation;
    const [stored, graph] = [row[table.graph], mergedGraph(draft, { nodes, edges })];
    const given = { [table.name]: name, [table.description ?? 'description']: description };
    const values = await storedValues(
      context,
      await assignmentsOf(context, table.schema.name, given),
    );
    if (nodes ?? edges) {
      assertUnderstood(stored);
      await preFlight(context, graph);
      values[table.graph] = storedGraph(graph, dialectOf(stored), stored);
    }
    return {
      target: automation.target,
      proposed: { name, description, graph: graphDifferences(draft, graph) },
      current: summaryOf(table, row),
      basis: row,
      warnings:
        table.published === undefined
          ? [
              'No separate published graph was found here, so an active automation may run this at once.',
            ]
          : [],
      steps: () => writeAutomation(context, automation, values),
    };
  },
});
