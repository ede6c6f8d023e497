import * as z from 'zod';
import { SuppaError } from '../errors.js';
import { defineOperation } from '../operation/define-operation.js';
import { assertBuildable, assertNamesFree, entityTarget } from './builder-guards.js';
import { addValuesOf } from './enum-steps.js';
import { fieldOfArguments, oneFieldArguments, settled } from './field-input.js';
import { localiser } from './titles-in-languages.js';

export const addField = defineOperation({
  name: 'add_field',
  summary: 'Add a field to an entity.',
  toolset: 'schema',
  effect: 'create',
  input: { ...oneFieldArguments, required: z.boolean().optional(), unique: z.boolean().optional() },
  async plan({ entity_name: entity, ...args }, context) {
    const field = settled(entity, fieldOfArguments(args), await localiser(context));
    const schema = await context.schemas.of(entity, { fresh: true });
    assertNamesFree(
      entity,
      [field],
      schema.fields.map(({ name }) => name),
    );
    await assertBuildable(context, entity, [field], schema);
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
      proposed: field,
      current: null,
      async *steps() {
        yield { kind: 'build', action: 'add fields', entity, fields: [field] };
        yield* addValuesOf(context, entity, [field]);
        return {
          id: (await context.schemas.field(entity, field.name))?.raw.id ?? null,
          entity,
          ...field,
        };
      },
    };
  },
});
