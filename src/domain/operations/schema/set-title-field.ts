import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { isSameName } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Write } from '../../core/call/plan.js';
import { assertNamesFree } from '../../core/write/fields/builder-checks.js';
import { fieldOfArguments, settled } from '../../core/write/fields/field-input.js';
import { localiser } from '../../core/write/fields/titles-in-languages.js';
import { planEntityUpdate } from './plan-entity-update.js';

export const setTitleField = defineOperation({
  name: 'set_title_field',
  summary: "Choose the field that names an entity's records. A missing one is added.",
  toolset: 'schema',
  effect: 'change',
  undoable: true,
  example: { entity_name: 'Deals', field_name: 'code' },
  input: { entity_name: entityName, field_name: shortText },
  async plan({ entity_name: entity, field_name: name }, context) {
    const plan = await planEntityUpdate(context, entity, { titleField: name });
    const { fields } = await context.schemas.of(entity);
    if (fields.some((field) => field.name === name)) return plan;
    // A field cannot be removed again, and one in another letter case is surely a slip.
    const twin = fields.find((field) => isSameName(field.name, name));
    if (twin)
      throw new SuppaError(
        'unknown_field',
        `${entity} has no field ${quote(name)}, but it has ${quote(twin.name)}.`,
        'Give that name.',
      );
    const field = settled(
      entity,
      fieldOfArguments({ name, type: 'multi-language', title: name }),
      await localiser(context),
    );
    assertNamesFree(entity, [field], []);
    const addition: Write = { kind: 'build', action: 'add fields', entity, fields: [field] };
    return {
      ...plan,
      async *steps() {
        yield addition;
        context.note(
          forAgent(
            'interpreted',
            `${entity} had no field ${name}, so it was added as multi-language text.`,
          ),
        );
        return yield* plan.steps();
      },
    };
  },
});
