import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import {
  assertCustomFieldsOn,
  customFieldNamed,
  placedFields,
} from '../../core/read/field-sets.js';
import { entityTarget } from '../../core/write/fields/builder-checks.js';

export const removeCustomField = defineOperation({
  name: 'remove_custom_field',
  summary: 'Soft-remove custom fields. Their values are kept, and their names stay reserved.',
  toolset: 'custom-fields',
  effect: 'delete',
  gate: 'confirm',
  example: { entity_name: 'Companies', field_names: 'district' },
  input: { entity_name: entityName, field_names: z.array(shortText).min(1).max(100) },
  async plan({ entity_name: entity, field_names }, context) {
    await assertCustomFieldsOn(context, entity);
    const names = [...new Set(field_names)];
    await Promise.all(names.map((name) => customFieldNamed(context, entity, name)));
    const target = entityTarget(await context.schemas.of(entity), context);
    return {
      target,
      async *steps() {
        yield { kind: 'build', action: 'remove custom fields', entity, names };
        if (context.isRehearsal) return { id: target.id, removed: names };
        const left = (await placedFields(context, entity)).filter(({ field }) =>
          names.includes(field.name),
        );
        if (left.length > 0) {
          throw new SuppaError(
            'unconfirmed',
            `${left[0]?.field.name ?? ''} is still offered.`,
            'Run `suppa verify-tenant --write`.',
          );
        }
        context.note(forAgent('hint', 'restore_custom_field brings a field back with its values.'));
        return { id: target.id, removed: names };
      },
    };
  },
});
