import { assertBuildable, entityTarget } from '../builder/builder-guards.js';
import { addValuesOf } from '../builder/enum-steps.js';
import { NEVER_REQUIRED, settled, type ModelField } from '../builder/field-input.js';
import { localiser } from '../builder/titles-in-languages.js';
import { invalidArgument, SuppaError } from '../errors.js';
import type { CallContext } from '../operation/call-context.js';
import type { Arguments } from '../operation/define-operation.js';
import type { Plan } from '../operation/plan.js';
import type { Row } from '../ports/records-api.js';
import { valuesTableOf } from '../schema/field-kinds.js';
import { placedFields } from './field-sets.js';
import { membershipOf, type membershipArguments } from './membership.js';

export async function planAddCustom(
  context: CallContext,
  entity: string,
  given: ModelField[],
  args: Arguments<typeof membershipArguments>,
): Promise<Plan<Row[]>> {
  if (given.some(({ required }) => required)) {
    throw invalidArgument(
      `required ${NEVER_REQUIRED}.`,
      'Add it, then use link_custom_field with required=true.',
    );
  }
  const membership = await membershipOf(context, entity, args);
  const [schema, localise] = [await context.schemas.of(entity), await localiser(context)];
  const fields = given.map((field) => settled(valuesTableOf(entity), field, localise));
  await assertBuildable(context, entity, fields, schema);
  return {
    target: entityTarget(schema, context),
    proposed: { fields, membership },
    current: null,
    async *steps() {
      yield { kind: 'build', action: 'add custom fields', entity, fields, membership };
      yield* addValuesOf(context, entity, fields);
      const live =
        'setIds' in membership
          ? await placedFields(context, entity)
          : await context.schemas.customFields(entity, membership);
      return fields.map((field) => {
        const found = live.find((one) => one.field.name === field.name);
        if (found) return { id: found.id, ...field };
        throw new SuppaError(
          'unconfirmed',
          `The tenant took ${field.name}, but does not offer it there.`,
          'Check with resolve_custom_fields.',
        );
      });
    },
  };
}
