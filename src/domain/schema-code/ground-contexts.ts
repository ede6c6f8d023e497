import { existingField } from '../builder/builder-guards.js';
import { checkedContext } from '../custom-fields/membership.js';
import { hasCode } from '../errors.js';
import type { CallContext } from '../operation/call-context.js';
import type { FieldContext } from '../ports/schema-api.js';
import { targetOf } from '../schema/field-kinds.js';
import { labelField } from '../schema/titles.js';
import type { ModelContext, SchemaModel } from './model.js';
import { contextLabel } from './model.js';
import { titleById } from './read-model.js';

export interface Grounded {
  /** With every context spelt as the tenant's own model spells it. */
  model: SchemaModel;
  /** What each context is on the tenant, or why it is nothing there. By entity and label. */
  places: Map<string, FieldContext | string>;
}

export const placeKey = (entity: string, label: string): string => `${entity} ${label}`;

async function ground(
  context: CallContext,
  entity: string,
  given: ModelContext,
): Promise<[ModelContext, FieldContext | string]> {
  try {
    const place = await checkedContext(
      context,
      entity,
      { field: given.field, value: given.title ?? given.value ?? '' },
      given.title !== undefined,
    );
    const field = await existingField(context, entity, given.field);
    const target = targetOf(field);
    if (target === undefined) return [given, place];
    const title = await titleById(
      context,
      target,
      Number(place.value),
      (await labelField(field, context.schemas)) ?? 'id',
    );
    return [{ field: given.field, title, required: given.required }, place];
  } catch (error) {
    if (!hasCode(error, 'not_found', 'ambiguous', 'unknown_field', 'unknown_entity')) throw error;
    // A plain value needs no record, so it can wait for a field that the plan itself adds.
    const canWait = given.value !== undefined && hasCode(error, 'unknown_field', 'unknown_entity');
    return [given, canWait ? { field: given.field, value: given.value ?? '' } : error.message];
  }
}

/** Finds the record behind each context of a model's custom fields. */
export async function groundContexts(
  context: CallContext,
  { entities, forms }: SchemaModel,
): Promise<Grounded> {
  const places = new Map<string, FieldContext | string>();
  const known = new Map<string, ReturnType<typeof ground>>();
  async function grounded(entity: string, given: ModelContext): Promise<ModelContext> {
    const key = JSON.stringify([entity, given.field, given.value, given.title]);
    const finding = known.get(key) ?? ground(context, entity, given);
    known.set(key, finding);
    const [spelt, place] = await finding;
    places.set(placeKey(entity, contextLabel(spelt)), place);
    return { ...spelt, required: given.required };
  }
  const groundedEntities = entities.map(async (entity) => ({
    ...entity,
    customFields: await Promise.all(
      entity.customFields.map(async (field) => ({
        ...field,
        contexts: await Promise.all(field.contexts.map((one) => grounded(entity.name, one))),
      })),
    ),
  }));
  return { model: { forms, entities: await Promise.all(groundedEntities) }, places };
}
