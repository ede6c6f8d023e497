import * as z from 'zod';
import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { onlyRow } from '../../core/call/plan.js';
import { noteNamesakes } from '../../core/read/note-namesakes.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import { editedGraph, EMPTY_GRAPH } from './edit-graph.js';
import { edgesArgument, nodesArgument, zoneArgument } from './graph-arguments.js';
import { nodeCatalogue } from './node-types.js';
import { preFlight } from './pre-flight.js';

export const createAutomation = defineOperation({
  name: 'create_automation',
  summary:
    'Create an automation as a draft, after checking its graph. publish_automation starts it.',
  toolset: 'automations',
  effect: 'create',
  example: { name: 'Sample', nodes_json: '[{"id":"a","type":"triggerSchedule"}]' },
  input: {
    name: shortText,
    nodes_json: nodesArgument,
    edges_json: edgesArgument.optional(),
    description: z.string().optional(),
    timezone: zoneArgument,
  },
  async plan({ name, description, timezone, nodes_json: nodes, edges_json: edges = [] }, context) {
    const draft = editedGraph(
      context,
      EMPTY_GRAPH,
      { nodes, edges, timezone },
      await nodeCatalogue(context),
    );
    await preFlight(context, draft);
    await noteNamesakes(context, { entity: AUTOMATIONS, noun: 'automation', name });
    const codec = context.codecs.automations;
    const { fields, decode } = codec.summaries();
    const rows = [codec.row({ name, description, draft })];
    return {
      target: { entity: AUTOMATIONS, id: null, title: name },
      async *steps() {
        return decode(
          onlyRow(yield { kind: 'insert', entity: AUTOMATIONS, rows, returning: fields }),
        );
      },
    };
  },
});
