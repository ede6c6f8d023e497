import { stringify } from 'safe-stable-stringify';
import { entriesOf, objectOr, type JsonObject } from '../../base/json.js';
import { clip, quote } from '../../base/text/quote.js';
import type { Graph, GraphEdge, GraphNode } from '../../ports/automations.js';

export function edgeLabel({ source, output, target, input }: GraphEdge): string {
  return `${source} (${output}) → ${target}${input === 0 ? '' : ` (input ${input})`}`;
}

function flatNode({ parameters, ...node }: GraphNode): JsonObject {
  return {
    ...node,
    ...Object.fromEntries(
      entriesOf(parameters).map(([key, value]) => [`parameters.${key}`, value]),
    ),
  };
}

function partsOf({ nodes, edges, settings }: Graph): Map<string, JsonObject> {
  return new Map([
    ...nodes.map((node) => [`node ${node.id}`, flatNode(node)] as const),
    ...edges.map((edge) => [`edge ${edgeLabel(edge)}`, edge] as const),
    ['settings', objectOr(settings)],
  ]);
}

function changedKeys(old: JsonObject, next: JsonObject, part: string): string[] {
  return Object.keys({ ...old, ...next })
    .filter((key) => stringify(old[key]) !== stringify(next[key]))
    .map((key) => `change ${part} ${key}: ${quote(old[key])} → ${quote(next[key])}`);
}

export function graphDifferences(from: Graph, to: Graph): string[] {
  const [before, after] = [partsOf(from), partsOf(to)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((part) => {
    const [old, next] = [before.get(part), after.get(part)];
    if (old && next) return changedKeys(old, next, part);
    return next ? `add ${part} ${clip(JSON.stringify(next), 300)}` : `remove ${part}`;
  });
}
