import { inBatches } from '../../../base/batches.js';
import { idOf, type Json } from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { placedFields, type PlacedField } from '../../../core/read/field-sets.js';
import { languagesOf, textsOf } from '../../../core/read/titles.js';
import { readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { sortedTitle } from '../../../core/write/fields/field-types.js';
import { ENVELOPE, isEnum, targetOf } from '../../../platform/field-kinds.js';
import type { EntitySchema, EntitySummary, Title } from '../../../ports/schema-api.js';
import { contextTitle } from './context-titles.js';
import { portableField } from './model-defaults.js';
import { formKey, readModelForms } from './model-forms.js';
import {
  byName,
  contextLabel,
  emptyEntity,
  narrowed,
  narrowedModel,
  type ModelContext,
  type ModelCustomField,
  type ModelEntity,
  type SchemaModel,
} from './model.js';
import { readSurroundings } from './read-surroundings.js';

async function portableContext(
  context: ReadContext,
  schema: EntitySchema,
  set: PlacedField['sets'][number],
): Promise<ModelContext[]> {
  const required = set.required || undefined;
  const field = schema.fields.find(({ name }) => name === set.field);
  const [target, id] = [field && targetOf(field), idOf(set.value)];
  if (!field || target === undefined || id === undefined)
    return [{ field: set.field, value: set.value, required }];
  const title = await contextTitle(context, field, target, id);
  if (title === undefined)
    context.note(
      forAgent(
        'left_out',
        `The context ${set.field}=${set.value} of ${schema.name} is left out: no such record can be seen.`,
      ),
    );
  return title === undefined ? [] : [{ field: set.field, title, required }];
}

async function customFieldsOf(
  context: ReadContext,
  schema: EntitySchema,
): Promise<ModelCustomField[]> {
  if (!schema.options.customFields) return [];
  const fields = (await placedFields(context, schema.name))
    .toSorted((a, b) => a.id - b.id)
    .map(async ({ field, sets }) => {
      const contexts = (
        await Promise.all(sets.map((set) => portableContext(context, schema, set)))
      ).flat();
      return {
        ...(await portableField(context, schema.name, field)),
        contexts: byName(contexts.map((one) => ({ name: contextLabel(one), one }))).map(
          ({ one }) => one,
        ),
      };
    });
  return (await Promise.all(fields)).filter(({ contexts }) => contexts.length > 0);
}

async function entityOf(
  context: ReadContext,
  { name, isClientEntity, parent }: EntitySummary,
): Promise<ModelEntity> {
  const schema = await context.schemas.of(name, { fresh: true });
  const options = Object.keys(schema.options)
    .filter((option) => schema.options[option])
    .sort();
  const fields = await Promise.all(
    schema.fields
      .filter((field) => field.isClientField && field.type !== 'one-to-many')
      .map((field) => portableField(context, name, field)),
  );
  const customFields = await customFieldsOf(context, schema);
  if (!isClientEntity)
    return {
      ...emptyEntity(name),
      options: options.filter((option) => option === ENVELOPE),
      fields,
      customFields,
    };
  const title = sortedTitle(schema.title);
  return {
    name,
    title,
    parent,
    titleField: schema.titleField,
    options,
    fields: fields.filter((field) => !parent || field.name !== 'owner'),
    customFields,
  };
}

async function addEnumValuesTo(context: ReadContext, fields: ModelField[]): Promise<void> {
  const enums = fields.filter(isEnum);
  const groups = inBatches([...new Set(enums.flatMap(({ subType }) => subType ?? []))], 100);
  const rows = (await Promise.all(groups.map((some) => readEnumGroups(context, some)))).flat();
  for (const field of enums) {
    field.values = rows
      .filter(({ name }) => name === field.subType)
      .map(({ value, title }) => ({ value: textsOf(value)[0] ?? '', title: titleOfValue(title) }));
  }
}

function titleOfValue(title: Json | undefined): Title | undefined {
  return sortedTitle(typeof title === 'string' ? { en: title } : languagesOf(title));
}

/** What the tenant's people built: their entities, and what they added to the platform's. */
export async function readEntities(
  context: ReadContext,
  names: string[] | undefined,
): Promise<SchemaModel> {
  const listed = narrowed(await context.schemas.entities({ fresh: true }), names);
  const all = await Promise.all(listed.map((summary) => entityOf(context, summary)));
  const entities = all.filter(
    (entity) =>
      !entity.system ||
      names?.includes(entity.name) === true ||
      entity.fields.length + entity.options.length > 0,
  );
  await addEnumValuesTo(
    context,
    entities.flatMap(({ fields, customFields }) => [...fields, ...customFields]),
  );
  return { entities: byName(entities), statesEveryDefault: true };
}

/** The named entities, with every form. Without names, the workspaces, menus and automations too. */
export async function readUnnarrowed(
  context: ReadContext,
  names: string[] | undefined,
): Promise<SchemaModel> {
  const hasForms = await context.isVisible('Forms');
  if (!hasForms)
    context.note(forAgent('left_out', 'Forms are left out: the entity lists hide them.'));
  const [model, stored] = await Promise.all([
    readEntities(context, names),
    hasForms ? readModelForms(context) : [],
  ]);
  const formIds = new Map(stored.map(({ id, form }) => [formKey(form), id]));
  const around = names ? undefined : await readSurroundings(context, formIds);
  return { ...model, forms: stored.map(({ form }) => form), ...around?.model };
}

export const readModel = async (
  context: ReadContext,
  names: string[] | undefined,
): Promise<SchemaModel> => narrowedModel(await readUnnarrowed(context, names), names);
