import { hasCode } from '../../../base/errors.js';
import { idOf } from '../../../base/json.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { relatedId } from '../../../core/read/related-records.js';
import { existingField } from '../../../core/write/fields/builder-checks.js';
import { readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import type { FieldContext, FieldSchema } from '../../../ports/schema-api.js';
import { contextTitle, idOfTitle } from './context-titles.js';
import { contextLabel, type ModelContext, type ModelEntity, type SchemaModel } from './model.js';

/** With `group`, the value is one of that enum group, and has no id until the plan has added it. */
export type Place = FieldContext & { group?: string };

export interface Grounded {
  /** With every context spelt as the tenant's own model spells it. */
  model: SchemaModel;
  /** What each context is on the tenant, or why it is nothing there. By entity and label. */
  places: Map<string, Place | string>;
}

export const placeKey = (entity: string, label: string): string => `${entity} ${label}`;

/** The tenant's field, or else the one that the model is about to add. */
async function contextField(
  context: ReadContext,
  entity: ModelEntity,
  name: string,
): Promise<FieldSchema> {
  try {
    return await existingField(context, entity.name, name);
  } catch (error) {
    const definition = entity.fields.find((field) => field.name === name);
    if (!definition || !hasCode(error, 'unknown_field', 'unknown_entity')) throw error;
    return plannedField(definition);
  }
}

const plannedField = (definition: ModelField): FieldSchema => ({
  name: definition.name,
  type: definition.type,
  subType: definition.subType,
  relationTarget: definition.target,
  targetTitleField: undefined,
  title: definition.title ?? {},
  isClientField: true,
  isEncrypted: definition.encrypted === true,
  definition,
  raw: {},
});

/** The id of a place, once the plan has added its enum value. */
export async function idOfPlace(context: ReadContext, place: Place): Promise<string | undefined> {
  if (place.group === undefined) return place.value;
  const rows = await readEnumGroups(context, [place.group]);
  const row = rows.find(({ value }) => value === place.value);
  return row && String(row.id);
}

/** What a value of a field is on the tenant, or why it is nothing there. `own` is the field, if it is at hand. */
export async function ground(
  context: ReadContext,
  entity: ModelEntity,
  given: ModelContext,
  own?: ModelField,
): Promise<[ModelContext, Place | string]> {
  const [name, value] = [given.field, given.title ?? given.value ?? ''];
  try {
    const field = own ? plannedField(own) : await contextField(context, entity, name);
    const target = targetOf(field);
    if (target === undefined) return [given, { field: name, value }];
    const values = (own ?? entity.fields.find((one) => one.name === name))?.values;
    if (field.subType !== undefined && values?.some((one) => one.value === value))
      return [given, { field: name, value, group: field.subType }];
    const id = isEnum(field)
      ? await relatedId(context, field, value)
      : (idOf(given.value) ??
        (given.title === undefined
          ? await relatedId(context, field, value)
          : await idOfTitle(context, field, target, value)));
    const title = await contextTitle(context, field, target, id);
    if (title === undefined) return [given, `${target} has no record ${id}, or it has no title.`];
    return [
      { field: name, title },
      { field: name, value: String(id) },
    ];
  } catch (error) {
    if (!hasCode(error, 'not_found', 'ambiguous', 'unknown_field', 'unknown_entity')) throw error;
    return [given, error.message];
  }
}

/** Finds the record behind each context of a model's custom fields. */
export async function groundContexts(context: ReadContext, model: SchemaModel): Promise<Grounded> {
  const places = new Map<string, Place | string>();
  const known = new Map<string, ReturnType<typeof ground>>();
  async function grounded(entity: ModelEntity, given: ModelContext): Promise<ModelContext> {
    const key = JSON.stringify([entity.name, given.field, given.value, given.title]);
    const finding = known.get(key) ?? ground(context, entity, given);
    known.set(key, finding);
    const [spelt, place] = await finding;
    places.set(placeKey(entity.name, contextLabel(spelt)), place);
    return { ...spelt, required: given.required };
  }
  const groundedEntities = model.entities.map(async (entity) => ({
    ...entity,
    customFields: await Promise.all(
      entity.customFields.map(async (field) => ({
        ...field,
        contexts: await Promise.all(field.contexts.map((one) => grounded(entity, one))),
      })),
    ),
  }));
  return { model: { ...model, entities: await Promise.all(groundedEntities) }, places };
}
