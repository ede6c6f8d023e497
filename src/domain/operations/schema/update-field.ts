import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { entriesOf } from '../../base/json.js';
import { entityName, shortText } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import {
  assertNamesFree,
  assertOptionsKnown,
  entityTarget,
  existingField,
  fieldOptionsOf,
} from '../../core/write/fields/builder-checks.js';
import { fieldDifferences } from '../../core/write/fields/field-differences.js';
import {
  fieldName,
  LIMITS,
  oneFieldArguments,
  parseOrExplain,
  splitOptions,
  switches,
} from '../../core/write/fields/field-input.js';
import { canonical } from '../../core/write/fields/field-types.js';
import { localiser, plainTitle } from '../../core/write/fields/titles-in-languages.js';

export const updateField = defineOperation({
  name: 'update_field',
  summary: "Change a field's name, title, flags or options. Its type cannot change.",
  toolset: 'schema',
  effect: 'change',
  gate: 'confirm',
  example: { entity_name: 'Deals', field_name: 'code', title: 'Number' },
  input: {
    entity_name: entityName,
    field_name: shortText,
    new_name: fieldName.optional(),
    title: shortText.optional(),
    required: z.boolean().optional(),
    unique: z.boolean().optional(),
    encrypted: z.boolean().optional(),
    options_json: oneFieldArguments.options_json,
  },
  async plan(
    { entity_name: entity, field_name, new_name: name, title, options_json, ...flags },
    context,
  ) {
    const { options, ...limits } = parseOrExplain(
      z.object({ ...LIMITS, options: switches }),
      splitOptions(options_json),
    );
    const { definition: from, id = null } = await existingField(context, entity, field_name);
    const schema = await context.schemas.of(entity);
    assertOptionsKnown(options, fieldOptionsOf(schema));
    if (name !== undefined && name !== from.name)
      assertNamesFree(
        entity,
        [{ name }],
        schema.fields.map((field) => field.name),
      );
    const cleared = entriesOf(options_json ?? {}).flatMap(([key, value]) =>
      value === null ? [[key.replace('defaultValue', 'default'), undefined] as const] : [],
    );
    const to = canonical({
      ...from,
      ...Object.fromEntries(cleared.filter(([key]) => key in LIMITS)),
      ...flags,
      ...limits,
      name: name ?? from.name,
      title:
        title === undefined
          ? from.title
          : { ...from.title, ...(await localiser(context))(plainTitle(title)) },
      options: { ...from.options, ...options },
    });
    const differences = fieldDifferences(from, to);
    if (differences.length === 0)
      throw invalidArgument(
        `The call changes nothing in ${from.name}.`,
        'Give a value that differs.',
      );
    return {
      target: { ...entityTarget(schema, context), title: `${entity}.${from.name}` },
      proposed: Object.fromEntries(differences.map(({ key, to: value }) => [key, value])),
      current: Object.fromEntries(differences.map(({ key, from: value }) => [key, value])),
      warnings: differences.flatMap(({ key, risk }) => (risk ? `${key}: ${risk}.` : [])),
      async *steps() {
        yield { kind: 'build', action: 'update field', entity, from, to };
        return { id, entity, ...to };
      },
    };
  },
});
