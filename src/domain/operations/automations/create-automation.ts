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

const WEEKLY_TASK = {
  nodes_json: JSON.stringify([
    { id: 'monday', type: 'triggerSchedule', parameters: { cron: '0 9 * * 1' } },
    {
      id: 'task',
      type: 'entityCreate',
      parameters: { entityName: 'Tasks', values: { title: 'Weekly report' } },
    },
  ]),
  edges_json: JSON.stringify([{ source: 'monday', target: 'task' }]),
};

export const createAutomation = defineOperation({
  name: 'create_automation',
  summary:
    'Create an automation as a draft, after checking its graph. publish_automation starts it. ' +
    'list_automation_node_types has an example of each node. ' +
    `A task that repeats: nodes_json=${WEEKLY_TASK.nodes_json}, edges_json=${WEEKLY_TASK.edges_json}`,
  keywords:
    'recurring repeating repeat task every day week month daily weekly monthly schedule повторювана регулярна задача щодня щотижня щомісяця щопонеділка розклад',
  toolset: 'automations',
  effect: 'create',
  example: { name: 'Sample', ...WEEKLY_TASK },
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
