import { stringify } from 'safe-stable-stringify';
import * as z from 'zod';
import {
  entriesOf,
  isJsonObject,
  objectOr,
  objectsIn,
  type Json,
  type JsonObject,
} from '../../../domain/base/json.js';
import { textsOf } from '../../../domain/core/read/titles.js';
import type { Graph, GraphNode } from '../../../domain/ports/automations.js';
import { anyJson, anyObject } from './replies.js';

const id = z.union([z.string(), z.number().transform(String)]);

const node = z
  .object({
    id,
    type: z.string(),
    parameters: anyObject.nullish().transform((given) => given ?? {}),
  })
  .catchall(anyJson);

/** A list, or an object keyed by id. */
const nodes = z.preprocess((column) => {
  const stored = anyJson.parse(column);
  if (!isJsonObject(stored)) return stored ?? [];
  return entriesOf(stored).map(([key, one]) => (isJsonObject(one) ? { id: key, ...one } : one));
}, z.array(node));

const link = z.object({ node: id, index: z.int().default(0) }).catchall(anyJson);

/** By source, then by output. An empty column may hold null or an empty list. */
const connections = z.preprocess(
  (column) => (column == null || (Array.isArray(column) && column.length === 0) ? {} : column),
  z.record(z.string(), z.record(z.string(), z.array(link))),
);

const graph = z.object({ nodes, connections, settings: anyJson.optional() });

export type GraphColumns = Record<'nodes' | 'connections' | 'settings', Json | undefined>;

/** Nothing, for a shape that no source shows. */
export function decodeGraph(columns: GraphColumns): Graph | undefined {
  const read = graph.safeParse(columns).data;
  if (!read) return undefined;
  const edges = Object.entries(read.connections).flatMap(([source, outputs]) =>
    Object.entries(outputs).flatMap(([output, links]) =>
      links.map(({ node: target, index: input, ...rest }) => ({
        ...rest,
        source,
        output,
        target,
        input,
      })),
    ),
  );
  return { nodes: read.nodes, edges, settings: read.settings ?? undefined };
}

/** An id that is stored as a number stays one. */
function storedId(text: string, stored: Json | undefined): Json {
  const known = objectsIn(isJsonObject(stored) ? entriesOf(stored).map(([, one]) => one) : stored);
  return known.find((one) => textsOf(one.id)[0] === text)?.id ?? text;
}

function encodeNodes(list: GraphNode[], stored: Json | undefined): Json {
  const encoded = list.map((one) => [one.id, { ...one, id: storedId(one.id, stored) }] as const);
  return isJsonObject(stored) ? Object.fromEntries(encoded) : encoded.map(([, one]) => one);
}

function encodeConnections({ nodes: list, edges }: Graph, stored: Partial<GraphColumns>): Json {
  const sources = new Map<string, Map<string, Json[]>>();
  // The editor may have left an output with no edge, which stays as long as its node does.
  for (const [source, outputs] of entriesOf(objectOr(stored.connections))) {
    const empty = entriesOf(objectOr(outputs)).filter(([, links]) => objectsIn(links).length === 0);
    if (empty.length > 0 && list.some((one) => one.id === source))
      sources.set(source, new Map(empty.map(([output]) => [output, []])));
  }
  for (const { source, output, target, input, ...rest } of edges) {
    const outputs = sources.get(source) ?? new Map<string, Json[]>();
    const added = { ...rest, node: storedId(target, stored.nodes), index: input };
    sources.set(source, outputs.set(output, [...(outputs.get(output) ?? []), added]));
  }
  return Object.fromEntries(
    [...sources].map(([source, outputs]) => [source, Object.fromEntries(outputs)]),
  );
}

/** In the shape of the stored columns. One whose content stays is left out. */
export function encodeGraph(next: Graph, stored?: GraphColumns): JsonObject {
  const old = stored && decodeGraph(stored);
  const differs = (part: keyof Graph): boolean => stringify(old?.[part]) !== stringify(next[part]);
  return {
    ...(differs('nodes') && { nodes: encodeNodes(next.nodes, stored?.nodes) }),
    ...(differs('edges') && { connections: encodeConnections(next, stored ?? {}) }),
    ...(differs('settings') && { settings: next.settings }),
  };
}
