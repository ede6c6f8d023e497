import { hasCode, SuppaError } from '../../base/errors.js';
import { entriesOf } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { flag, shortText } from '../../core/call/argument-types.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { ChangedRow } from '../../core/call/changed-row.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Plan, Steps } from '../../core/call/plan.js';
import { inLanguage } from '../../core/read/titles.js';
import {
  assertBuildable,
  assertNamesFree,
  assertOptionsKnown,
  ENTITY_OPTIONS,
  existingField,
  FIELDS_OF_EVERY_RECORD,
} from '../../core/write/fields/builder-checks.js';
import { addValuesOf } from '../../core/write/fields/enum-steps.js';
import { fieldOfArguments, settled, type ModelField } from '../../core/write/fields/field-input.js';
import { newTitle } from '../../core/write/fields/title-argument.js';
import { localiser } from '../../core/write/fields/titles-in-languages.js';
import type { Title } from '../../ports/schema-api.js';
import {
  awaitsValues,
  noteLostDefaults,
  withCheckedDefault,
  withDefaultIds,
} from './field-defaults.js';

export interface EntityRequest {
  name: string;
  title: string | Title;
  parent?: string;
  titleField: string | undefined;
  /** Added unless `fields` has its name. */
  newTitleField: ModelField | undefined;
  options?: Record<string, boolean> | undefined;
  fields: ModelField[];
}

export const titleFieldArguments = {
  auto_title_field: flag('false: add no title field'),
  title_field_type: shortText.optional().describe('text by default'),
};

/** The title field to add, unless the caller declined one. */
export function titleFieldToAdd(
  name: string,
  args: Arguments<typeof titleFieldArguments>,
): ModelField | undefined {
  return args.auto_title_field === false
    ? undefined
    : fieldOfArguments({ name, type: args.title_field_type ?? 'text' });
}

export type CreatedEntity = {
  id: number;
  name: string;
  title_field: string | null;
  fields: string[];
};

async function assertCanCreate(
  context: ReadContext,
  request: EntityRequest,
  fields: ModelField[],
): Promise<void> {
  const { name, parent } = request;
  const twin = (await context.schemas.entities({ fresh: true })).find(
    (entity) => fold(entity.name) === fold(name),
  );
  if (twin)
    throw new SuppaError(
      'conflict',
      `The entity ${twin.name} exists already.`,
      'Choose another name, or use add_field.',
    );
  assertNamesFree(name, fields, [...FIELDS_OF_EVERY_RECORD, ...(parent ? ['owner'] : [])]);
  // Any entity shows which options this tenant knows.
  const like = await context.schemas.of(parent ?? (await someEntity(context)));
  assertOptionsKnown(request.options, [
    ...new Set([...ENTITY_OPTIONS, ...Object.keys(like.options)]),
  ]);
  await assertBuildable(context, name, fields, like);
}

async function someEntity(context: ReadContext): Promise<string> {
  if (await context.isVisible('Users')) return 'Users';
  // The schema of Enums needs no place on an allow list.
  return (await context.schemas.entities())[0]?.name ?? 'Enums';
}

/** The tenant fails this on some entities. A new one is usable without it, so that only makes a note. */
export async function* chooseTitleField(
  context: ReadContext,
  entity: string,
  titleField: string,
): Steps<void> {
  if ((await context.schemas.of(entity)).titleField === titleField) return;
  try {
    yield { kind: 'build', action: 'update entity', entity, changes: { titleField } };
  } catch (error) {
    if (!hasCode(error, 'unconfirmed', 'tenant_refused', 'tenant_error')) throw error;
    context.note(
      forPerson(
        'left_out',
        `${entity} was created, but its title field is not set. ${error.message} ${error.next}`,
        `${entity} створено, але поле назви не встановлено. ${error.message}`,
      ),
    );
  }
}

/** An enum's values need their entity, so a default among them can only follow it. */
async function* setEnumDefaults(
  context: ReadContext,
  entity: string,
  fields: ModelField[],
): Steps<void> {
  for (const field of fields.filter(awaitsValues)) {
    const { definition: from } = await existingField(context, entity, field.name);
    const to = { ...from, default: (await withDefaultIds(context, field)).default };
    yield { kind: 'build', action: 'update field', entity, from, to };
  }
}

function laterSettings(
  { name: title, parent, titleField }: EntityRequest,
  fields: ModelField[],
): ChangedRow[] {
  const defaults = fields.filter(awaitsValues).map((field) => [field.name, field.default] as const);
  const after = {
    titleField: fields.find(({ name }) => name === titleField)?.name,
    defaults: defaults.length > 0 ? Object.fromEntries(defaults) : undefined,
  };
  return entriesOf(after).length > 0
    ? [{ action: 'update', entity: parent ?? title, isSchema: true, title, after }]
    : [];
}

export async function planEntity(
  context: PlanContext,
  request: EntityRequest,
): Promise<Plan<CreatedEntity>> {
  const { name: entity, parent, titleField, newTitleField, options = {} } = request;
  const localise = await localiser(context);
  const isGiven = !newTitleField || request.fields.some(({ name }) => name === titleField);
  const given = isGiven ? request.fields : [newTitleField, ...request.fields];
  const named = given.map((field) => settled(entity, field, localise));
  await assertCanCreate(context, request, named);
  const fields = await Promise.all(named.map((field) => withCheckedDefault(context, field)));
  const bare = fields.map((field) =>
    awaitsValues(field) ? { ...field, default: undefined } : field,
  );
  const title = await newTitle(context, request.title);
  return {
    target: { entity, id: null, title: inLanguage(title, context.language) ?? entity },
    async *steps() {
      yield {
        kind: 'build',
        action: 'create entity',
        entity,
        parent,
        title,
        options,
        fields: bare,
      };
      if (context.isRehearsal) {
        // The fields above have their enum values, which are added once the entity has an id.
        yield { kind: 'announce', rows: laterSettings(request, fields) };
        return { id: 0, name: entity, title_field: null, fields: [] };
      }
      yield* addValuesOf(context, entity, fields);
      const naming = fields.find(({ name }) => name === titleField);
      if (naming) yield* chooseTitleField(context, entity, naming.name);
      yield* setEnumDefaults(context, entity, fields);
      const schema = await context.schemas.of(entity);
      noteLostDefaults(context, schema, fields);
      return {
        id: schema.id,
        name: entity,
        title_field: schema.titleField ?? null,
        fields: fields.map(({ name }) => name),
      };
    },
  };
}
