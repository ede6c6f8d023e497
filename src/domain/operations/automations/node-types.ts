import { objectOr, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { oncePerCall, type ReadContext } from '../../core/call/call-context.js';
import { readListing } from '../../core/read/read-listing.js';
import { AUTOMATIONS } from '../../platform/entity-names.js';
import type { Graph, NodeType } from '../../ports/automations.js';
import { withoutSecrets } from './graph-secrets.js';

export interface NodeCatalogue {
  source: 'catalogue' | 'existing automations' | 'built-in';
  types: NodeType[];
  /** By node type. A catalogue names none, so they are those that the tenant's graphs use. */
  outputs: Map<string, string[]>;
  /** By node type, the parameters of one of the tenant's nodes, which show how values are spelt. */
  examples: Map<string, JsonObject>;
}

const SOURCE_NOTES = {
  catalogue: "Node types are from the tenant's own catalogue.",
  'existing automations':
    "Node types are those seen in the tenant's automations, with example parameters. Others may exist.",
  'built-in':
    "The tenant has no catalogue and no automation to learn from. These are the only node types that the vendor's sources name.",
};

const MOST_GRAPHS = 200;

export const looksLikeTrigger = (type: string): boolean => /trigger/i.test(type);

const BUILT_IN = ['emailSend', 'triggerEntity'].map((type): NodeType => ({
  type,
  trigger: looksLikeTrigger(type),
  required: [],
  parameters: {},
}));

function learntTypes(graphs: Graph[]): NodeType[] {
  const nodes = graphs.flatMap((graph) => graph.nodes);
  return [...new Set(nodes.map(({ type }) => type))].sort().map((type) => {
    const uses = nodes.filter((node) => node.type === type);
    const parameters = uses.reduce(
      (all, node) => ({ ...node.parameters, ...all }),
      objectOr(undefined),
    );
    // One use cannot tell a needed parameter from an optional one.
    const required =
      uses.length < 2
        ? []
        : Object.keys(parameters).filter((key) =>
            uses.every((node) => node.parameters[key] != null),
          );
    return { type, trigger: looksLikeTrigger(type), required, parameters };
  });
}

function learntOutputs(graphs: Graph[]): Map<string, string[]> {
  const outputs = new Map<string, string[]>();
  for (const { nodes, edges } of graphs) {
    for (const { source, output } of edges) {
      const type = nodes.find(({ id }) => id === source)?.type ?? '';
      outputs.set(type, [...new Set([...(outputs.get(type) ?? []), output])].sort());
    }
  }
  return outputs;
}

/** The node that fills the most parameters tells the most. */
function examplesIn(graphs: Graph[]): Map<string, JsonObject> {
  const nodes = graphs
    .flatMap((graph) => withoutSecrets(graph).nodes)
    .sort((a, b) => Object.keys(a.parameters).length - Object.keys(b.parameters).length);
  return new Map(nodes.map(({ type, parameters }) => [type, parameters]));
}

async function storedGraphs(context: ReadContext): Promise<Graph[]> {
  if (!(await context.isVisible(AUTOMATIONS))) return [];
  const stored = await readListing(context, context.codecs.automations.automations(), {
    limit: MOST_GRAPHS,
  });
  return stored.flatMap(({ draft }) => draft ?? []);
}

export const nodeCatalogue = oncePerCall(async (context): Promise<NodeCatalogue> => {
  const [catalogued = [], graphs] = await Promise.all([
    context.schemas.nodeTypes(),
    storedGraphs(context),
  ]);
  // A graph may use a type that the catalogue leaves out.
  const seen = learntTypes(graphs).filter(
    ({ type }) => !catalogued.some((one) => one.type === type),
  );
  const source =
    catalogued.length > 0 ? 'catalogue' : seen.length > 0 ? 'existing automations' : 'built-in';
  context.note(forAgent('assumed', SOURCE_NOTES[source]));
  return {
    source,
    types: source === 'built-in' ? BUILT_IN : [...catalogued, ...seen],
    outputs: learntOutputs(graphs),
    examples: examplesIn(graphs),
  };
});
