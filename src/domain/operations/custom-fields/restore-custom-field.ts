import { SuppaError } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  assertCustomFieldsOn,
  placedFields,
  type PlacedField,
} from '../../core/read/field-sets.js';
import { entityTarget } from '../../core/write/fields/builder-checks.js';

export const restoreCustomField = defineOperation({
  name: 'restore_custom_field',
  summary: 'Bring back a removed custom field, with its values.',
  toolset: 'custom-fields',
  effect: 'change',
  gate: 'confirm',
  example: { entity_name: 'Companies', field_name: 'metro' },
  input: { entity_name: entityName, field_name: shortText },
  async plan({ entity_name: entity, field_name: name }, context) {
    await assertCustomFieldsOn(context, entity);
    const live = async (): Promise<PlacedField | undefined> =>
      (await placedFields(context, entity)).find(({ field }) => field.name === name);
    if (await live())
      throw new SuppaError(
        'conflict',
        `${name} is not removed.`,
        'resolve_custom_fields shows it.',
      );
    return {
      target: {
        ...entityTarget(await context.schemas.of(entity), context),
        title: `${entity}.${name}`,
      },
      async *steps() {
        yield { kind: 'build', action: 'restore custom field', entity, name };
        const field = await live();
        if (!field) {
          context.note(
            forPerson(
              'left_out',
              `The tenant took the restore, but offers ${name} in no context. link_custom_field adds one.`,
              `Поле ${name} відновлено, але воно не пропонується в жодному контексті. Додати контекст можна через link_custom_field.`,
            ),
          );
          context.markIncomplete();
        }
        return {
          id: field?.id ?? null,
          name,
          restored: field !== undefined,
          sets: field?.sets ?? [],
        };
      },
    };
  },
});
