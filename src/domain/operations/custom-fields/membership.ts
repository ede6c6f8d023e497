import { invalidArgument, SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { recordIds, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import { assertCustomFieldsOn, isSameContext, setsOf } from '../../core/read/field-sets.js';
import { getRow } from '../../core/read/read-rows.js';
import { relatedId } from '../../core/read/related-records.js';
import { existingField } from '../../core/write/fields/builder-checks.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { Membership } from '../../ports/builder-api.js';
import type { FieldSet } from '../../ports/codecs.js';
import type { FieldContext } from '../../ports/schema-api.js';

export const ROUTES_ARE_ASSUMED = forAgent('assumed', 'The routes for custom fields are assumed.');

export const contextArguments = {
  context_field: shortText.optional().describe('Such as project'),
  context_value: shortText.optional().describe("Its value, such as the project's id"),
};

export const membershipArguments = {
  ...contextArguments,
  set_ids: recordIds.optional().describe('Instead of a context'),
};

type Given = Arguments<typeof membershipArguments>;

/** A relation's value becomes its id, which is what a set holds. */
export async function checkedContext(
  context: ReadContext,
  entity: string,
  given: FieldContext,
): Promise<FieldContext> {
  const field = await existingField(context, entity, given.field);
  const target = targetOf(field);
  if (target === undefined) return { field: field.name, value: given.value };
  const id = await relatedId(context, field, given.value);
  await getRow(context, target, id, { defaults: {} });
  return { field: field.name, value: String(id) };
}

export function contextOf({
  context_field: field,
  context_value: value,
}: Given): FieldContext | undefined {
  if (field !== undefined && value !== undefined) return { field, value };
  if (field === undefined && value === undefined) return undefined;
  throw invalidArgument('context_field and context_value go together.', 'Give both.');
}

export async function membershipOf(
  context: ReadContext,
  entity: string,
  args: Given,
): Promise<Membership> {
  const [named, setIds] = [contextOf(args), args.set_ids ?? []];
  if ((named === undefined) === (setIds.length === 0)) {
    throw invalidArgument(
      'A custom field belongs to a set.',
      'Give either context_field with context_value, or set_ids.',
    );
  }
  await assertCustomFieldsOn(context, entity);
  context.note(ROUTES_ARE_ASSUMED);
  if (named) return checkedContext(context, entity, named);
  const sets = await setsOf(context, entity);
  const stranger = setIds.find((id) => !sets.some((set) => set.id === id));
  if (stranger === undefined) return { setIds };
  throw new SuppaError(
    'not_found',
    `${entity} has no set ${stranger}.`,
    'resolve_custom_fields with no context lists its sets.',
  );
}

export const isIn = (membership: Membership, set: FieldSet): boolean =>
  'setIds' in membership ? membership.setIds.includes(set.id) : isSameContext(membership, set);
