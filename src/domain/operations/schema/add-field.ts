import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  assertBuildable,
  assertNamesFree,
  entityTarget,
} from '../../core/write/fields/builder-checks.js';
import { addValuesOf } from '../../core/write/fields/enum-steps.js';
import {
  fieldOfArguments,
  oneFieldArguments,
  settled,
} from '../../core/write/fields/field-input.js';
import { localiser } from '../../core/write/fields/titles-in-languages.js';
import {
  awaitsValues,
  noteLostDefaults,
  withCheckedDefault,
  withDefaultIds,
} from './field-defaults.js';

export const addField = defineOperation({
  name: 'add_field',
  summary: 'Add a field to an entity: text, a number, a date, a list of values or a relation.',
  toolset: 'schema',
  effect: 'create',
  example: { entity_name: 'Deals', field_name: 'sample', field_type: 'text' },
  input: {
    ...oneFieldArguments,

    required: z.boolean().optional(),
    unique: z.boolean().optional(),
    sub_type: shortText.optional(),
    max_length: z.int().min(0).optional(),
    min_length: z.int().min(0).optional(),
    decimal_places: z.int().optional(),
    min_value: z.number().optional(),
    max_value: z.number().optional(),
    only_positive: z.boolean().optional(),
  },
  async plan({ entity_name: entity, max_length, min_length, ...args }, context) {
    // To the vendor's server a length of 0 is no limit.
    const lengths = {
      max_length: max_length === 0 ? undefined : max_length,
      min_length: min_length === 0 ? undefined : min_length,
    };
    const given = settled(
      entity,
      fieldOfArguments({ ...args, ...lengths }),
      await localiser(context),
    );
    const schema = await context.schemas.of(entity, { fresh: true });
    assertNamesFree(
      entity,
      [given],
      schema.fields.map(({ name }) => name),
    );
    await assertBuildable(context, entity, [given], schema);
    const field = await withCheckedDefault(context, given);
    if (
      field.required &&
      field.default === undefined &&
      (await context.records.count(entity, {})) > 0
    ) {
      throw new SuppaError(
        'conflict',
        `${entity} has records, which would have no value for a required ${field.name}.`,
        'Give options_json a defaultValue, or add it as optional, fill it, then use update_field.',
      );
    }
    return {
      target: entityTarget(schema, context),
      async *steps() {
        // A default is an id, so its value must exist first.
        const valuesFirst = awaitsValues(field);
        if (valuesFirst) yield* addValuesOf(context, entity, [field]);
        const made = context.isRehearsal ? field : await withDefaultIds(context, field);
        yield { kind: 'build', action: 'add fields', entity, fields: [made] };
        if (!valuesFirst) yield* addValuesOf(context, entity, [field]);
        if (context.isRehearsal) return { id: null, entity, ...made };
        noteLostDefaults(context, await context.schemas.of(entity), [made]);
        return {
          id: (await context.schemas.field(entity, field.name))?.id ?? null,
          entity,
          ...made,
        };
      },
    };
  },
});
