import type { Json } from '../../base/json.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { AutomationSummary, Graph, GraphEdge, GraphNode } from '../../ports/automations.js';
import { draftOf, isSameGraph, automationArguments, namedAutomation } from './stored-automation.js';

export type AutomationNode = GraphNode & { name?: string | null; position?: Json };

export type AutomationDetails = AutomationSummary & {
  /** Whether the draft differs from the version that runs. */
  unpublished_changes: boolean;
  nodes: AutomationNode[];
  edges: GraphEdge[];
  settings?: Json | undefined;
  /** The version that runs, where it differs. */
  running?: Graph | undefined;
};

export const getAutomation = defineOperation({
  name: 'get_automation',
  summary:
    "Get an automation's draft as nodes and edges, in the shape that create and update take. running has the live version, if that differs.",
  toolset: 'automations',
  effect: 'read',
  example: { automation_id: 1 },
  positional: ['automation_id'],
  input: automationArguments,
  async run(args, context): Promise<AutomationDetails> {
    const automation = await namedAutomation(context, args);
    const draft = draftOf(automation);
    const { summary, published } = automation;
    const differs = !isSameGraph(published, draft);
    return {
      ...summary,
      unpublished_changes: differs,
      ...draft,
      ...(differs && summary.active && { running: published }),
    };
  },
});
