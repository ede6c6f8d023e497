import * as z from 'zod';
import { shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { planCreate } from '../records/plan-create.js';
import { automationTable } from './find-tables.js';
import { dialectOf, edgesArgument, graphOf, nodesArgument, storedGraph } from './graph.js';
import { storedGraphs } from './node-types.js';
import { preFlight } from './pre-flight.js';
import { summaryOf } from './stored-automation.js';

export const createAutomation = defineOperation({
  name: 'create_automation',
  summary:
    'Create an automation as a draft, after checking its graph. publish_automation starts it.',
  toolset: 'automations',
  effect: 'create',
  input: {
    name: shortText,
    nodes_json: nodesArgument,
    edges_json: edgesArgument.optional(),
    description: z.string().optional(),
  },
  async plan({ name, description, nodes_json: nodes, edges_json: edges = [] }, context) {
    const table = await automationTable(context);
    await preFlight(context, { nodes, edges });
    const model = (await storedGraphs(context, table)).find(
      (stored) => graphOf(stored).edges.length > 0,
    );
    const values = {
      [table.name]: name,
      [table.description ?? 'description']: description,
      [table.graph]: storedGraph({ nodes, edges }, dialectOf(model)),
      ...(table.active !== undefined && { [table.active]: false }),
    };
    return planCreate(context, {
      entity: table.schema.name,
      values,
      present: (row) => summaryOf(table, row),
    });
  },
});
