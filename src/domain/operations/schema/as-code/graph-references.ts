import {
  entriesOf,
  idOf,
  isJsonObject,
  textAt,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import type { Graph, GraphNode } from '../../../ports/automations.js';
import { contextTitle } from './context-titles.js';
import { ground, type Place } from './ground-contexts.js';
import { emptyEntity, type ModelEntity } from './model.js';
import { unlessHidden } from './unless-hidden.js';

/** In a model, `{$title: "Pumps"}` stands where the tenant has that record's id. */
const TITLE = '$title';

type Convert = (entity: string, field: string, value: Json) => Promise<Json>;

const entityIn = ({ parameters }: GraphNode): string | undefined =>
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

/** Converts each value that a node writes to a field or compares a field with. */
async function converted(graph: Graph, convert: Convert): Promise<Graph> {
  // A node that names no entity is about the graph's, where the graph's starts agree on one.
  const starts = graph.nodes
    .filter(({ id }) => !graph.edges.some(({ target }) => target === id))
    .map(entityIn);
  const inherited = new Set(starts).size === 1 ? starts[0] : undefined;
  const nodes = graph.nodes.map(async (node): Promise<GraphNode> => {
    const entity = entityIn(node) ?? inherited;
    return entity === undefined
      ? node
      : { ...node, parameters: await convertedParameters(node.parameters, entity, convert) };
  });
  return { ...graph, nodes: await Promise.all(nodes) };
}

export function withTitles(context: ReadContext, graph: Graph): Promise<Graph> {
  return converted(graph, async (entity, name, value) => {
    const id = idOf(value);
    if (id === undefined) return value;
    const isKnown = (await context.schemas.entities()).some((one) => one.name === entity);
    const schema = isKnown ? await unlessHidden(context.schemas.of(entity)) : undefined;
    const field = schema?.fields.find((one) => one.name === name);
    const target = field && targetOf(field);
    // Text given to an enum is its value, even if it is all digits.
    if (!field || target === undefined || (isEnum(field) && typeof value === 'string'))
      return value;
    return { [TITLE]: (await unlessHidden(contextTitle(context, field, target, id))) ?? `#${id}` };
  });
}

/** Puts what `idAt` gives in place of each title. `entities` may have fields that the tenant lacks as yet. */
export function withIds(
  context: ReadContext,
  graph: Graph,
  entities: ModelEntity[],
  idAt: (place: Place | string) => Promise<Json>,
): Promise<Graph> {
  return converted(graph, async (name, field, value) => {
    const title = textAt(value, TITLE);
    if (title === undefined) return value;
    const entity = entities.find((one) => one.name === name) ?? emptyEntity(name);
    return idAt((await ground(context, entity, { field, title }))[1]);
  });
}

function idPaths(value: Json, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((one) => idPaths(one, path));
  if (isJsonObject(value))
    return entriesOf(value).flatMap(([key, one]) =>
      key === TITLE ? [] : idPaths(one, `${path}.${key}`),
    );
  return /(\.id|Id|_id|\.credential)s?$/.test(path) && idOf(value) !== undefined ? [path] : [];
}

/** Where a graph holds what looks like an id, and no field says of what. */
export const bareIdsIn = ({ nodes }: Graph): string[] => [
  ...new Set(nodes.flatMap(({ id, ...node }) => idPaths(node, id))),
];
