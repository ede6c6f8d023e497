import { invalidArgument } from '../../base/errors.js';
import { entityName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { fieldName, fieldsArgument, newEntityName } from '../../core/write/fields/field-input.js';
import { titleArgument } from '../../core/write/fields/title-argument.js';
import { planEntity, titleFieldArguments, titleFieldToAdd } from './plan-entity.js';

function ownerOf(entity: string | undefined, parent: string | undefined): string {
  const owner = entity ?? parent;
  if (owner !== undefined && owner === (parent ?? owner)) return owner;
  throw invalidArgument('The part needs one owner.', 'Give entity_name.');
}

/** The platform's own builder puts the owner's name in front. */
function prefixed(name: string, prefix = ''): string {
  const whole = name.startsWith(prefix) ? name : prefix + name;
  if (newEntityName.safeParse(whole).success) return whole;
  throw invalidArgument(
    `${whole} is no valid name: up to 30 Latin letters, digits, _.`,
    'Give a shorter name, or full_name.',
  );
}

export const createTabularPart = defineOperation({
  name: 'create_tabular_part',
  summary: "Create a table of rows that an entity's records own, such as order lines.",
  toolset: 'schema',
  effect: 'create',
  example: { entity_name: 'Deals', name: 'DealsNotes', title: 'Notes' },
  input: {
    entity_name: entityName.optional(),
    name: newEntityName,
    title: titleArgument,
    fields_json: fieldsArgument.optional(),
    parent_entity: entityName.optional().describe('As entity_name, and goes in front of name'),
    full_name: newEntityName.optional(),
    title_field_name: fieldName.optional(),
    ...titleFieldArguments,
  },
  plan(
    { entity_name, parent_entity, name, full_name, title, fields_json: fields = [], ...args },
    context,
  ) {
    const asksForOne = args.auto_title_field === true || args.title_field_type !== undefined;
    const named = args.title_field_name ?? (asksForOne ? 'title' : undefined);
    return planEntity(context, {
      name: full_name ?? prefixed(name, parent_entity),
      title,
      parent: ownerOf(entity_name, parent_entity),
      fields,
      titleField: named ?? fields.find(({ type }) => type === 'text')?.name,
      newTitleField: named === undefined ? undefined : titleFieldToAdd(named, args),
    });
  },
});
