import { invalidArgument } from '../../base/errors.js';
import { objectOr, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { nearestHint } from '../../base/text/nearest.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { resolvePath } from '../../core/read/field-path.js';
import { entityIn, entityOfGraph } from '../../core/read/graph-values.js';
import type { Graph, GraphEdge, GraphNode } from '../../ports/automations.js';
import { EMPTY_GRAPH } from './edit-graph.js';
import { edgeLabel } from './graph-differences.js';
import { looksLikeTrigger, nodeCatalogue, type NodeCatalogue } from './node-types.js';
import { scheduleFaults } from './schedule-faults.js';
import { valueFaults } from './value-faults.js';

function reachedFrom(starts: string[], edges: GraphEdge[]): Set<string> {
  const reached = new Set(starts);
  for (const id of reached)
    for (const { source, target } of edges) if (source === id) reached.add(target);
  return reached;
}

const after = (id: string, { edges }: Graph): Set<string> =>
  reachedFrom(
    edges.filter(({ source }) => source === id).map(({ target }) => target),
    edges,
  );

const circlingIn = (graph: Graph): string[] =>
  graph.nodes.map(({ id }) => id).filter((id) => after(id, graph).has(id));

/** A cycle is meant if it has a loop node, and tolerated if the graph had it before. */
function cycleFaults(graph: Graph, old: Graph): string[] {
  const excused = [
    ...circlingIn(old),
    ...graph.nodes.filter(({ type }) => type === 'loop').map(({ id }) => id),
  ];
  const leadsTo = new Map(excused.map((id) => [id, after(id, graph)]));
  const circling = circlingIn(graph).filter(
    (id) => ![...after(id, graph)].some((other) => leadsTo.get(other)?.has(id)),
  );
  return circling.length > 0 ? [`There is a cycle through ${listSome(circling)}.`] : [];
}

function shapeFaults({ nodes, edges }: Graph, { types }: NodeCatalogue): string[] {
  const ids = nodes.map(({ id }) => id);
  const isTrigger = ({ type }: GraphNode): boolean =>
    types.find((known) => known.type === type)?.trigger ?? looksLikeTrigger(type);
  const triggers = nodes.filter(isTrigger).map(({ id }) => id);
  const reached = reachedFrom(triggers, edges);

  return [
    ...(triggers.length === 0 ? ['There is no trigger.'] : []),
    ...ids.filter((id, at) => ids.indexOf(id) < at).map((id) => `The id ${id} is repeated.`),
    ...edges
      .filter(({ source, target }) => !ids.includes(source) || !ids.includes(target))
      .map((edge) => `The edge ${edgeLabel(edge)} dangles.`),
    ...(triggers.length === 0
      ? []
      : ids.filter((id) => !reached.has(id)).map((id) => `No trigger leads to ${id}.`)),
  ];
}

function typeFaults(
  { id, type, parameters }: GraphNode,
  { source, types }: NodeCatalogue,
  { note }: ReadContext,
): string[] {
  const known = types.find((one) => one.type === type);
  if (known)
    return known.required
      .filter((key) => (parameters[key] ?? '') === '')
      .map((key) => `${id} lacks the parameter ${key}.`);
  const unknown = `${id} has the unknown type ${quote(type)}.${nearestHint(
    type,
    types.map((one) => one.type),
  )}`;
  if (source === 'catalogue') return [unknown];
  note(forAgent('left_out', `${unknown} Its parameters were not checked.`));
  return [];
}

/** A value such as {{trigger.entity}} is known only when the automation runs. */
const literals = (values: (Json | undefined)[]): string[] =>
  values.flatMap((value) =>
    typeof value === 'string' && value !== '' && !value.includes('{{') ? [value] : [],
  );

async function referenceFaults(
  { schemas, isVisible }: ReadContext,
  node: GraphNode,
  inherited: string | undefined,
): Promise<string[]> {
  const { field, fieldName, fields, values } = node.parameters;
  const [entity] = literals([entityIn(node) ?? inherited]);
  if (entity === undefined) return [];
  const names = (await schemas.entities({ fresh: true })).map(({ name }) => name);
  if (entityIn(node) && !(await isVisible(entity)))
    return [`${node.id}: SUPPA_ALLOWED_ENTITIES or SUPPA_DENIED_ENTITIES hides ${entity}.`];
  if (!names.includes(entity))
    return entityIn(node)
      ? [`${node.id}: there is no entity ${quote(entity)}.${nearestHint(entity, names)}`]
      : [];
  const paths = literals([
    field,
    fieldName,
    ...(Array.isArray(fields) ? fields : []),
    ...Object.keys({ ...objectOr(fields), ...objectOr(values) }),
  ]);
  const resolved = await Promise.all(paths.map((path) => resolvePath(schemas, entity, path)));
  return resolved.flatMap((result) =>
    'problem' in result ? `${node.id}: ${result.problem.message}` : [],
  );
}

/** The entities, fields, records and values that the graph names, and the tenant lacks. */
export async function dataFaults(context: ReadContext, graph: Graph): Promise<string[]> {
  const inherited = entityOfGraph(graph);
  const references = graph.nodes.map((node) => referenceFaults(context, node, inherited));
  return [...(await Promise.all(references)).flat(), ...(await valueFaults(context, graph))];
}

async function faultsOf(context: ReadContext, graph: Graph): Promise<string[]> {
  const catalogue = await nodeCatalogue(context);
  return [
    ...shapeFaults(graph, catalogue),
    ...graph.nodes.flatMap((node) => typeFaults(node, catalogue, context)),
    ...(await dataFaults(context, graph)),
    ...scheduleFaults(graph),
  ];
}

/** Refuses a graph for the flaws that `old` does not have. The others only make a note. */
export async function preFlight(
  context: ReadContext,
  graph: Graph,
  old = EMPTY_GRAPH,
): Promise<void> {
  const [found, known] = [
    await faultsOf(context, graph),
    old.nodes.length > 0 ? await faultsOf(context, old) : [],
  ];
  if (JSON.stringify(graph.nodes).includes('={{') && !JSON.stringify(old.nodes).includes('={{'))
    context.note(
      forAgent(
        'assumed',
        "An expression cannot be checked here: the vendor's sources do not give their language. Try the automation in Suppa before you rely on it.",
      ),
    );
  const kept = found.filter((fault) => known.includes(fault));
  if (kept.length > 0)
    context.note(
      forAgent('risk', `The graph had these flaws before: ${kept.slice(0, 5).join(' ')}`),
    );
  const faults = [...found.filter((fault) => !known.includes(fault)), ...cycleFaults(graph, old)];
  if (faults.length === 0) return;
  throw invalidArgument(
    `Pre-flight failed, and nothing was written. ${faults.slice(0, 20).join(' ')}`,
    'get_automation_node_schema shows what a node takes.',
  );
}
