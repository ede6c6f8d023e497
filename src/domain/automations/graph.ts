import { stringify } from 'safe-stable-stringify';
import * as z from 'zod';
import { SuppaError } from '../errors.js';
import type { Json, JsonObject } from '../json.js';
import { entriesOf, isJsonObject, objectOr, objectsIn, omitKeys, patched } from '../json.js';
import { jsonObject, jsonValue, shortText } from '../operation/argument-types.js';
import { textsOf } from '../schema/titles.js';
import { clip, quote } from '../text/quote.js';

export type GraphNode = JsonObject & { id: string; type: string; parameters: JsonObject };
export type GraphEdge = JsonObject & { source: string; target: string };
export type Graph = { nodes: GraphNode[]; edges: GraphEdge[] };

const id = z.union([shortText, z.number().transform(String)]);

export const nodesArgument = z
  .array(z.object({ id, type: shortText, parameters: jsonObject.default({}) }).catchall(jsonValue))
  .max(500)
  .describe('[{id, type, parameters}]');

export const edgesArgument = z
  .array(z.object({ source: id, target: id }).catchall(jsonValue))
  .max(2000)
  .describe('[{source, target}]');

/** How a tenant spells the keys that are understood here. */
export type Dialect = Record<'edges' | 'parameters' | 'source' | 'target', string>;

export function dialectOf(stored: Json | undefined): Dialect {
  const spelling = (holders: JsonObject[], ...keys: [string, ...string[]]): string =>
    keys.find((key) => holders.some((holder) => holder[key] !== undefined)) ?? keys[0];
  const graph = objectOr(stored);
  const edges = spelling([graph], 'edges', 'connections', 'links');
  return {
    edges,
    parameters: spelling(objectsIn(graph.nodes), 'parameters', 'params', 'config', 'data'),
    source: spelling(objectsIn(graph[edges]), 'source', 'from'),
    target: spelling(objectsIn(graph[edges]), 'target', 'to'),
  };
}

const textOf = (value: Json | undefined): string => textsOf(value)[0] ?? '';

export function graphOf(stored: Json | undefined): Graph {
  const [graph, keys] = [objectOr(stored), dialectOf(stored)];
  return {
    nodes: objectsIn(graph.nodes).map((node) => ({
      ...omitKeys(node, [keys.parameters]),
      id: textOf(node.id),
      type: textOf(node.type),
      parameters: objectOr(node[keys.parameters]),
    })),
    edges: objectsIn(graph[keys.edges]).map((edge) => ({
      ...omitKeys(edge, [keys.source, keys.target]),
      source: textOf(edge[keys.source]),
      target: textOf(edge[keys.target]),
    })),
  };
}

const isId = (value: Json | undefined): boolean => ['string', 'number'].includes(typeof value);

const holdsList = (value: Json | undefined): boolean =>
  Array.isArray(value) ? value.length > 0 : Object.values(objectOr(value)).some(holdsList);

function isReadable(graph: JsonObject): boolean {
  const keys = dialectOf(graph);
  const isListOf = (value: Json | undefined, fits: (item: JsonObject) => boolean): boolean =>
    value == null ||
    (Array.isArray(value) && value.every((item) => isJsonObject(item) && fits(item)));
  // With no nodes, any other list may be the nodes under a name that is not known here.
  if (graph.nodes == null) return !holdsList(graph);
  return (
    isListOf(
      graph.nodes,
      (node) =>
        isId(node.id) && typeof node.type === 'string' && isJsonObject(node[keys.parameters] ?? {}),
    ) && isListOf(graph[keys.edges], (edge) => isId(edge[keys.source]) && isId(edge[keys.target]))
  );
}

/** Writing over a graph that could not be read would destroy it. */
export function assertUnderstood(stored: Json | undefined): void {
  if (stored == null || (isJsonObject(stored) && isReadable(stored))) return;
  throw new SuppaError(
    'unconfirmed',
    'This graph is not stored as lists of nodes and edges, as is assumed.',
    'Read it with get_record.',
  );
}

/** In the tenant's spelling, inside whatever else the stored graph holds. */
export function storedGraph({ nodes, edges }: Graph, keys: Dialect, stored?: Json): JsonObject {
  const known = objectsIn(objectOr(stored).nodes);
  // An id that is stored as a number stays one.
  const asStored = (text: string): Json =>
    known.find((node) => textOf(node.id) === text)?.id ?? text;
  return {
    ...objectOr(stored),
    nodes: nodes.map(({ parameters, ...node }) => ({
      ...node,
      id: asStored(node.id),
      [keys.parameters]: parameters,
    })),
    [keys.edges]: edges.map(({ source, target, ...edge }) => ({
      ...edge,
      [keys.source]: asStored(source),
      [keys.target]: asStored(target),
    })),
  };
}

export const edgeLabel = ({ source, target }: GraphEdge): string => `${source} → ${target}`;

/** The given nodes and edges, each with the keys of its stored self that it does not name. */
export function mergedGraph(
  stored: Graph,
  given: { nodes?: GraphNode[] | undefined; edges?: GraphEdge[] | undefined },
): Graph {
  const nodes = given.nodes?.map((node): GraphNode => {
    const old = stored.nodes.find((one) => one.id === node.id);
    const parameters = patched(old?.type === node.type ? old.parameters : {}, node.parameters);
    return { ...patched(old ?? {}, node), id: node.id, type: node.type, parameters };
  });
  const unused = [...stored.edges];
  const edges = given.edges?.map((edge): GraphEdge => {
    // Two edges may join the same nodes, as the branches of a condition do.
    const joinsSame = (one: GraphEdge): boolean =>
      one.source === edge.source && one.target === edge.target;
    const agrees = (one: GraphEdge): boolean =>
      joinsSame(one) &&
      entriesOf(edge).every(([key, value]) => stringify(one[key]) === stringify(value));
    const at = unused.findIndex(unused.some(agrees) ? agrees : joinsSame);
    return {
      ...patched((at < 0 ? undefined : unused.splice(at, 1)[0]) ?? {}, edge),
      source: edge.source,
      target: edge.target,
    };
  });
  return { nodes: nodes ?? stored.nodes, edges: edges ?? stored.edges };
}

export function graphDifferences(from: Graph, to: Graph): string[] {
  const changedKeys = (old: JsonObject, next: JsonObject, owner: string): string[] =>
    Object.keys({ ...old, ...next })
      .filter((key) => stringify(old[key]) !== stringify(next[key]))
      .map((key) => `change ${owner} ${key}: ${quote(old[key])} → ${quote(next[key])}`);
  const flat = ({ parameters, ...node }: GraphNode): JsonObject => ({
    ...node,
    ...Object.fromEntries(
      entriesOf(parameters).map(([key, value]) => [`parameters.${key}`, value]),
    ),
  });
  const partsOf = ({ nodes, edges }: Graph): Map<string, JsonObject> =>
    new Map([
      ...nodes.map((node) => [`node ${node.id}`, flat(node)] as const),
      ...edges.map((edge, at) => {
        const twins = edges
          .slice(0, at)
          .filter(({ source, target }) => source === edge.source && target === edge.target).length;
        return [`edge ${edgeLabel(edge)}${twins > 0 ? ` (${twins + 1})` : ''}`, edge] as const;
      }),
    ]);
  const [before, after] = [partsOf(from), partsOf(to)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((label) => {
    const [old, next] = [before.get(label), after.get(label)];
    return old && next
      ? changedKeys(old, next, label)
      : next
        ? `add ${label} ${clip(JSON.stringify(next), 300)}`
        : `remove ${label}`;
  });
}
