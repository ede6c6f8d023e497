import { entriesOf, type JsonObject } from '../../../base/json.js';
import { SCHEMA_VERSION } from './model-shape.js';
import type { SchemaModel } from './model.js';

/** A model as its file has it. */
export function schemaFileOf({
  leftOut,
  entities,
  forms,
  workspaces,
  menus,
  automations,
}: SchemaModel): JsonObject {
  const withoutEmptyLists = (entity: JsonObject): JsonObject =>
    Object.fromEntries(
      entriesOf(entity).filter(([, value]) => !Array.isArray(value) || value.length > 0),
    );
  return {
    version: SCHEMA_VERSION,
    leftOut,
    entities: entities.map(withoutEmptyLists),
    forms,
    workspaces,
    menus,
    automations: automations?.map(({ name, description, graph }) => ({ name, description, graph })),
  };
}
