import { invalidArgument, SuppaError } from '../../base/errors.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { placedFields } from '../../core/read/field-sets.js';
import { assertBuildable, entityTarget } from '../../core/write/fields/builder-checks.js';
import { addValuesOf } from '../../core/write/fields/enum-steps.js';
import { NEVER_REQUIRED, settled, type ModelField } from '../../core/write/fields/field-input.js';
import { localiser } from '../../core/write/fields/titles-in-languages.js';
import { valuesTableOf } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import { membershipOf, type membershipArguments } from './membership.js';

export async function planAddCustom(
  context: PlanContext,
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
    async *steps() {
      yield { kind: 'build', action: 'add custom fields', entity, fields, membership };
      yield* addValuesOf(context, entity, fields);
      if (context.isRehearsal) return fields.map((field) => ({ id: 0, ...field }));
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
