import type { ReadContext } from '../../core/call/call-context.js';
import type { ModelField } from '../../core/write/fields/field-input.js';
import { fieldTypeNamed } from '../../core/write/fields/field-types.js';
import { plainTitle } from '../../core/write/fields/titles-in-languages.js';
import type { ModelEntity, SchemaModel } from '../schema/as-code/model.js';
import { readEntities } from '../schema/as-code/read-model.js';
import {
  finalName,
  finalNames,
  isUnsettled,
  twinOf,
  type MigrationPlan,
  type PlannedEntity,
  type PlannedField,
} from './migration-plan.js';
import { sharesTitle } from './vendor-names.js';

type NameOf = ReturnType<typeof finalNames>;

/** What 1.0 does not state stays as 2.0 has it: an enum's group, such as `Order_status`, or a limit. */
function fieldOf(field: PlannedField, present: ModelField | undefined, nameOf: NameOf): ModelField {
  const { type = field.type, subType } = fieldTypeNamed(field.type) ?? {};
  const same = present?.type === type ? present : undefined;
  // The vendor's tool trims the values that it copies.
  const spelled = (value: string): string =>
    [value, value.trim()].find((one) => same?.values?.some((known) => known.value === one)) ??
    value;
  return {
    name: finalName(field),
    type,
    subType: subType ?? same?.subType,
    target: nameOf(field.target),
    title: field.title,
    required: field.required,
    maxLength: field.maxLength ?? same?.maxLength,
    decimalPlaces: field.decimalPlaces ?? same?.decimalPlaces,
    options: { readOnly: field.readOnly === true },
    values: field.values?.map(spelled).map((value) => ({ value, title: plainTitle(value) })),
  };
}

/** The vendor's tool makes a tabular part as an entity of its own, and that cannot be changed. */
const staysApart = (entity: PlannedEntity, present: ModelEntity | undefined): boolean =>
  twinOf(entity) !== undefined && entity.parent !== undefined && present?.parent === undefined;

function entityOf(
  entity: PlannedEntity,
  present: ModelEntity | undefined,
  nameOf: NameOf,
): ModelEntity {
  const settled = entity.fields.filter((field) => !isUnsettled(field));
  // Which of name and alias is the title is not known, so either may stay.
  const keepsTitle = twinOf(entity) !== undefined && sharesTitle(entity, present?.title ?? {});
  return {
    name: finalName(entity),
    title: keepsTitle ? undefined : entity.title,
    parent: staysApart(entity, present) ? undefined : nameOf(entity.parent),
    titleField: finalNames(settled)(entity.titleField),
    options: [],
    fields: settled.map((field) =>
      fieldOf(
        field,
        present?.fields.find(({ name }) => name === finalName(field)),
        nameOf,
      ),
    ),
    customFields: [],
  };
}

/** The schema that a plan stands for on this tenant, without what is unsettled. */
export async function modelOfPlan(
  context: ReadContext,
  plan: MigrationPlan,
): Promise<{ model: SchemaModel; lost: string[] }> {
  const settled = plan.entities.filter((entity) => !isUnsettled(entity));
  const { entities } = await readEntities(context, settled.map(finalName));
  const presentOf = (entity: PlannedEntity): ModelEntity | undefined =>
    entities.find(({ name }) => name === finalName(entity));
  const nameOf = finalNames(settled);
  return {
    model: { entities: settled.map((entity) => entityOf(entity, presentOf(entity), nameOf)) },
    lost: settled
      .filter((entity) => staysApart(entity, presentOf(entity)))
      .map(
        (entity) =>
          `${finalName(entity)}: it is a tabular part in 1.0, and stays an entity of its own`,
      ),
  };
}
