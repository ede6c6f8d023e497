import * as z from 'zod';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { idOf } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { entityName, shortText, someText } from '../../core/operation/argument-types.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { customFieldsNamed } from '../../core/read/field-sets.js';
import { ownerOfValuesTable } from '../../core/read/values-table.js';
import { existingField } from '../../core/write/fields/builder-checks.js';
import { addValues, readEnumGroups } from '../../core/write/fields/enum-steps.js';
import { enumValuesInput, parseOrExplain } from '../../core/write/fields/field-input.js';
import { localiser } from '../../core/write/fields/titles-in-languages.js';
import { isEnum } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';

type Naming = Partial<Record<'entity_name' | 'field_name' | 'enum_name', string | undefined>>;

async function enumField(context: CallContext, entity: string, name: string): Promise<FieldSchema> {
  const owner = await ownerOfValuesTable(context, entity);
  const [custom] = owner === undefined ? [] : await customFieldsNamed(context, owner, [name]);
  return custom ?? existingField(context, entity, name);
}

/** A field's subType is the only binding that the platform obeys, so it is read and never rebuilt. */
async function groupOf(
  context: CallContext,
  { entity_name, field_name, enum_name }: Naming,
): Promise<string> {
  if (field_name === undefined && enum_name !== undefined) return enum_name;
  if (entity_name === undefined || field_name === undefined) {
    throw invalidArgument('No group is named.', 'Give entity_name and field_name, or enum_name.');
  }
  const field = await enumField(context, entity_name, field_name);
  if (!isEnum(field) || field.subType === undefined) {
    throw new SuppaError(
      'conflict',
      `${entity_name}.${field_name} is ${field.type}, not an enum.`,
      'Name an enum field.',
    );
  }
  if (enum_name === undefined || enum_name === field.subType) return field.subType;
  throw new SuppaError(
    'conflict',
    `${field_name} takes its values from ${quote(field.subType)}, and would not see those of ${quote(enum_name)}.`,
    'Leave enum_name out.',
  );
}

async function ownerOf(context: CallContext, group: string): Promise<string> {
  const [[member], entities] = await Promise.all([
    readEnumGroups(context, [group]),
    context.schemas.entities(),
  ]);
  const owner =
    entities.find(({ id }) => id === idOf(member?.entity)) ??
    entities.find(({ name }) => group.startsWith(`${name}.`));
  if (owner) return owner.name;
  throw invalidArgument(
    `The new group ${quote(group)} needs an entity to belong to.`,
    'Give entity_name as well.',
  );
}

export const addEnumValues = defineOperation({
  name: 'add_enum_values',
  summary: "Add values to an enum field's group. Those already there are reported.",
  toolset: 'schema',
  effect: 'create',
  example: { entity_name: 'Deals', field_name: 'stage', values: 'paused' },
  input: {
    values: z.array(someText).min(1).max(5000).describe('high:High,low'),
    entity_name: entityName.optional(),
    field_name: shortText.optional(),
    enum_name: shortText.optional().describe('Only for a group with no field yet'),
  },
  async plan(args, context) {
    const given = parseOrExplain(enumValuesInput, args.values);
    const group = await groupOf(context, args);
    const entity = args.entity_name ?? (await ownerOf(context, group));
    const localise = await localiser(context);
    const values = given.map(({ value, title }) => ({ value, title: localise(title) }));
    return {
      target: { entity, id: null, title: group },
      proposed: { values },
      current: null,
      async *steps() {
        return { enum_name: group, ...(yield* addValues(context, entity, group, values)) };
      },
    };
  },
});
