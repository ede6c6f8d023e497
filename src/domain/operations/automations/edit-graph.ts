import { invalidArgument, type SuppaError } from '../../base/errors.js';
import { objectOr, patched, textAt } from '../../base/json.js';
import { forAgent, forPerson } from '../../base/notices.js';
import { includesName } from '../../base/text/names.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Graph, GraphEdge, GraphNode } from '../../ports/automations.js';
import type { GivenEdge, GivenNode } from './graph-arguments.js';
import { missingSecrets } from './graph-secrets.js';
import type { NodeCatalogue } from './node-types.js';

/** The usual name in engines of this kind. No source names the platform's. */
const ASSUMED_OUTPUT = 'main';

const BRANCHING = ['if', 'switch'];

export const EMPTY_GRAPH: Graph = { nodes: [], edges: [] };

export interface GraphEdit {
  timezone?: string | undefined;
  nodes?: GivenNode[] | undefined;
  edges?: GivenEdge[] | undefined;
}

function editedNode(stored: Graph, node: GivenNode): GraphNode {
  const old = stored.nodes.find(({ id }) => id === node.id);
  const type = node.type ?? old?.type;
  if (type === undefined)
    throw invalidArgument(
      `The node ${quote(node.id)} is new, and has no type.`,
      'list_automation_node_types gives the types. Nothing was written.',
    );
  const parameters = patched(old?.type === type ? old.parameters : {}, node.parameters);
  return { ...patched(old ?? {}, node), id: node.id, type, parameters };
}

function whichOutput({ source, target }: GivenEdge, outputs: string[]): SuppaError {
  return invalidArgument(
    `The edge ${source} → ${target} names no output, and ${source} may have several. Seen here: ${listSome(outputs) || 'none'}.`,
    'Give the edge an "output". Nothing was written.',
  );
}

/** A guess between the branches of an `if` would run the wrong one. */
function onlyOutput(
  context: ReadContext,
  edge: GivenEdge,
  type: string,
  { outputs }: NodeCatalogue,
): string {
  const seen = outputs.get(type) ?? [];
  if (seen.length > 1 || BRANCHING.includes(type)) throw whichOutput(edge, seen);
  const [output] = seen;
  if (output === undefined)
    context.note(
      forAgent(
        'assumed',
        `No automation here shows the outputs of ${type}, so "${ASSUMED_OUTPUT}" is assumed.`,
      ),
    );
  return output ?? ASSUMED_OUTPUT;
}

/** The catalogue names no outputs, so one that no graph uses may be right. In another letter case it is a slip. */
function checkOutput(
  context: ReadContext,
  output: string,
  type: string,
  { outputs }: NodeCatalogue,
): void {
  const seen = outputs.get(type) ?? [];
  if (seen.length === 0 || seen.includes(output)) return;
  const message = `No automation here uses the output ${quote(output)} of ${type}, only: ${listSome(seen)}.`;
  if (includesName(seen, output))
    throw invalidArgument(message, 'Spell it as they do. Nothing was written.');
  context.note(
    forPerson(
      'risk',
      `${message} If it does not exist, that edge will never run.`,
      `Якщо такого виходу немає, цей зв’язок ніколи не спрацює. ${message}`,
    ),
  );
}

/** Takes the stored edge that a given one stands for out of `unused`. */
function takeStored(unused: GraphEdge[], edge: GivenEdge): GraphEdge | undefined {
  const alike = unused.filter(
    ({ source, target, output, input }) =>
      source === edge.source &&
      target === edge.target &&
      (edge.output ?? output) === output &&
      (edge.input ?? input) === input,
  );
  const outputs = [...new Set(alike.map(({ output }) => output))];
  if (outputs.length > 1) throw whichOutput(edge, outputs);
  return alike[0] && unused.splice(unused.indexOf(alike[0]), 1)[0];
}

const hasSchedule = (nodes: GraphNode[]): boolean =>
  nodes.some(({ type, parameters }) => /schedule/i.test(type) || 'cron' in parameters);

function assertNoMarks(graph: Graph): void {
  const places = missingSecrets(graph);
  if (places.length > 0)
    throw invalidArgument(
      `${listSome(places)} is a schema file's mark for a secret that it left out.`,
      'Put a value in its place.',
    );
}

/** The given nodes and edges, each with the keys of its stored self that it does not name. */
export function editedGraph(
  context: ReadContext,
  stored: Graph,
  edit: GraphEdit,
  catalogue: NodeCatalogue,
): Graph {
  const nodes = edit.nodes?.map((node) => editedNode(stored, node)) ?? stored.nodes;
  assertNoMarks({ ...stored, nodes });
  const unused = [...stored.edges];
  const edges = edit.edges?.map((edge): GraphEdge => {
    const old = takeStored(unused, edge);
    const type = nodes.find(({ id }) => id === edge.source)?.type ?? edge.source;
    if (edge.output !== undefined) checkOutput(context, edge.output, type, catalogue);
    return {
      ...patched(old ?? {}, edge),
      source: edge.source,
      output: edge.output ?? old?.output ?? onlyOutput(context, edge, type, catalogue),
      target: edge.target,
      input: edge.input ?? old?.input ?? 0,
    };
  });
  // A first schedule means the user's own clock.
  const isFirstSchedule = hasSchedule(nodes) && !hasSchedule(stored.nodes);
  const usual =
    isFirstSchedule && !textAt(stored.settings, 'timezone') ? context.calendar.zone : undefined;
  const timezone = edit.timezone ?? usual;
  return {
    ...stored,
    nodes,
    edges: edges ?? stored.edges,
    ...(timezone !== undefined && { settings: { ...objectOr(stored.settings), timezone } }),
  };
}
