import { entriesOf, isJsonObject, textAt, type Json, type JsonObject } from '../../base/json.js';
import type { Graph, GraphNode } from '../../ports/automations.js';

type Convert = (entity: string, field: string, value: Json) => Promise<Json>;

export const entityIn = ({ parameters }: GraphNode): string | undefined =>
  textAt(parameters.entity ?? parameters.entityName);

/** Keeps the shape around each id: a list, an `{id}`, or neither. */
async function eachId(value: Json, convert: (id: Json) => Promise<Json>): Promise<Json> {
  if (Array.isArray(value)) return Promise.all(value.map((one) => eachId(one, convert)));
  return isJsonObject(value) && value.id !== undefined
    ? { ...value, id: await convert(value.id) }
    : convert(value);
}

async function convertedParameters(
  parameters: JsonObject,
  entity: string,
  convert: Convert,
): Promise<JsonObject> {
  const ofField = (field: string, value: Json): Promise<Json> =>
    eachId(value, (id) => convert(entity, field.replace(/\.id$/, ''), id));
  const compared = textAt(parameters.field ?? parameters.fieldName);
  const entries = entriesOf(parameters).map(async ([key, value]): Promise<[string, Json]> => {
    if (key === 'value' && compared !== undefined) return [key, await ofField(compared, value)];
    if (!['values', 'fields'].includes(key) || !isJsonObject(value)) return [key, value];
    const written = entriesOf(value).map(async ([field, one]): Promise<[string, Json]> => [
      field,
      await ofField(field, one),
    ]);
    return [key, Object.fromEntries(await Promise.all(written))];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** A node that names no entity is about the graph's, where the graph's starts agree on one. */
export function entityOfGraph({ nodes, edges }: Graph): string | undefined {
  const starts = nodes.filter(({ id }) => !edges.some(({ target }) => target === id)).map(entityIn);
  return new Set(starts).size === 1 ? starts[0] : undefined;
}

/** Converts each value that a node writes to a field or compares a field with. */
export async function mapFieldValues(graph: Graph, convert: Convert): Promise<Graph> {
  const inherited = entityOfGraph(graph);
  const nodes = graph.nodes.map(async (node): Promise<GraphNode> => {
    const entity = entityIn(node) ?? inherited;
    return entity === undefined
      ? node
      : { ...node, parameters: await convertedParameters(node.parameters, entity, convert) };
  });
  return { ...graph, nodes: await Promise.all(nodes) };
}
