import { entriesOf, idOf, isJsonObject, textAt, type Json } from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { mapFieldValues } from '../../../core/read/graph-values.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import type { Graph } from '../../../ports/automations.js';
import { contextTitle } from './context-titles.js';
import { ground, type Place } from './ground-contexts.js';
import { emptyEntity, type ModelEntity } from './model.js';
import { unlessHidden } from './unless-hidden.js';

/** In a model, `{$title: "Pumps"}` stands where the tenant has that record's id. */
const TITLE = '$title';

export function withTitles(context: ReadContext, graph: Graph): Promise<Graph> {
  return mapFieldValues(graph, async (entity, name, value) => {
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
  return mapFieldValues(graph, async (name, field, value) => {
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
