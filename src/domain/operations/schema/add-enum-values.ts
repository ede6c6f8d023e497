import * as z from 'zod';
import { invalidArgument, SuppaError, unlessRefused } from '../../base/errors.js';
import { idOf, textAt } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { entityName, shortText, someText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Steps } from '../../core/call/plan.js';
import { customFieldsNamed } from '../../core/read/field-sets.js';
import { getRow, type RowQuery } from '../../core/read/read-rows.js';
import { ownerOfValuesTable } from '../../core/read/values-table.js';
import { existingField } from '../../core/write/fields/builder-checks.js';
import { addValues, readEnumGroups, type AddedValues } from '../../core/write/fields/enum-steps.js';
import { enumValuesInput, parseOrExplain } from '../../core/write/fields/field-input.js';
import { localiser } from '../../core/write/fields/titles-in-languages.js';
import { isEnum, valuesTableOf } from '../../platform/field-kinds.js';
import type { EnumValue } from '../../ports/builder-api.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';

type Naming = Partial<Record<'entity_name' | 'field_name' | 'enum_name', string | undefined>>;

async function enumField(context: ReadContext, entity: string, name: string): Promise<FieldSchema> {
  const owner = await ownerOfValuesTable(context, entity);
  const [custom] = owner === undefined ? [] : await customFieldsNamed(context, owner, [name]);
  return custom ?? existingField(context, entity, name);
}

/** `Entity.field` stands for that field's group, whatever the group is called. */
async function groupNamed(context: ReadContext, name: string): Promise<string> {
  const [, entity, fieldName] = /^(\w+)\.(\w+)$/.exec(name) ?? [];
  if (entity === undefined || fieldName === undefined) return name;
  const field = await unlessRefused(enumField(context, entity, fieldName));
  if (!field || !isEnum(field) || (field.subType ?? name) === name) return name;
  if ((await readEnumGroups(context, [name])).length === 0) return field.subType ?? name;
  context.note(
    forAgent(
      'risk',
      `The field ${name} takes its values from ${quote(field.subType)}, and will not see these.`,
    ),
  );
  return name;
}

/** A field's subType is the only binding that the platform obeys, so it is read and never rebuilt. */
async function groupOf(
  context: ReadContext,
  { entity_name, field_name, enum_name }: Naming,
): Promise<string> {
  if (field_name === undefined && enum_name !== undefined) return groupNamed(context, enum_name);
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

async function entityUsing(context: ReadContext, group: string): Promise<string | undefined> {
  for (const { name } of await context.schemas.entities()) {
    const schema = await unlessRefused(context.schemas.of(name));
    if (schema?.fields.some((field) => isEnum(field) && field.subType === group)) return name;
  }
  return undefined;
}

/** The entity of its values, the one in its name, or one with a field that uses it. */
async function ownerOf(
  context: ReadContext,
  group: string,
  member: Row | undefined,
): Promise<string | undefined> {
  const [entities, id] = [await context.schemas.entities(), idOf(member?.entity)];
  const listed = entities.find((entity) => entity.id === id);
  if (listed) return listed.name;
  // A table of custom values is in no list.
  if (member && id !== undefined) {
    const query: RowQuery = { defaults: { entity: { name: true } }, supporting: true };
    const name = textAt(
      await unlessRefused(getRow(context, 'Enums', member.id, query)),
      'entity',
      'name',
    );
    if (name !== undefined) return (await context.schemas.of(name)).name;
  }
  const names = entities.flatMap(({ name }) => [name, valuesTableOf(name)]);
  return names.find((name) => group.startsWith(`${name}.`)) ?? entityUsing(context, group);
}

/** The vendor's server makes groups that belong to no entity, and adds to them as to any table. */
async function* addUnownedValues(
  context: ReadContext,
  group: string,
  values: EnumValue[],
): Steps<AddedValues> {
  const present = (await readEnumGroups(context, [group])).map(({ value }) => value);
  const wanted = [...new Map(values.map((one) => [one.value, one])).values()];
  const rows = wanted
    .filter(({ value }) => !present.includes(value))
    .map((one) => ({ name: group, ...one }));
  if (rows.length > 0) yield { kind: 'insert', entity: 'Enums', rows, returning: {} };
  return {
    added: rows.map(({ value }) => value),
    already_there: wanted.map(({ value }) => value).filter((value) => present.includes(value)),
  };
}

export const addEnumValues = defineOperation({
  name: 'add_enum_values',
  summary: "Add values to an enum field's group. Those already there are reported.",
  toolset: 'schema',
  effect: 'create',
  example: { entity_name: 'Deals', field_name: 'stage', values: 'paused' },
  input: {
    values: z.union([someText, z.array(someText)]).meta({
      type: 'string',
      takesJson: true,
      description: 'high:High,low, or a list of whole values',
    }),
    entity_name: entityName.optional(),
    field_name: shortText.optional(),
    enum_name: shortText.optional().describe('The group, in place of a field'),
  },
  async plan(args, context) {
    const given = parseOrExplain(enumValuesInput, args.values);
    if (given.length === 0) throw invalidArgument('values is empty.', 'Give at least one value.');
    const group = await groupOf(context, args);
    const [member] = args.entity_name === undefined ? await readEnumGroups(context, [group]) : [];
    const entity = args.entity_name ?? (await ownerOf(context, group, member));
    if (entity === undefined && (!member || member.entity != null))
      throw invalidArgument(
        `The ${member ? '' : 'new '}group ${quote(group)} needs an entity to belong to.`,
        'Give entity_name as well.',
      );
    const localise = await localiser(context);
    const values = given.map(({ value, title }) => ({ value, title: localise(title) }));
    return {
      target: { entity: entity ?? 'Enums', id: null, title: group },
      async *steps() {
        const adding =
          entity === undefined
            ? addUnownedValues(context, group, values)
            : addValues(context, entity, group, values);
        return { enum_name: group, ...(yield* adding) };
      },
    };
  },
});
