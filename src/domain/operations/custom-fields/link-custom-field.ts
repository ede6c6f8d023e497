import * as z from 'zod';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import { entityName, flag, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { customFieldNamed } from '../../core/read/field-sets.js';
import { link, readLinks } from '../../core/write/fields/link-steps.js';
import { LINKS } from '../../platform/entity-names.js';
import { isIn, membershipArguments, membershipOf } from './membership.js';

export const linkCustomField = defineOperation({
  name: 'link_custom_field',
  summary:
    'Offer a custom field in another context, take it out of one, or set whether it is required there.',
  toolset: 'custom-fields',
  effect: 'change',
  gate: 'confirm',
  undoable: true,
  example: {
    entity_name: 'Companies',
    context_field: 'city',
    context_value: 'Львів',
    field_name: 'district',
  },
  input: {
    entity_name: entityName,
    field_name: shortText,
    ...membershipArguments,
    unlink: flag('Take it out; its values stay').default(false),
    required: z.boolean().optional(),
  },
  async plan({ entity_name: entity, field_name, unlink, required, ...args }, context) {
    if (unlink && required !== undefined)
      throw invalidArgument('unlink and required are both given.', 'Give one of them.');
    const membership = await membershipOf(context, entity, args);
    const { id, sets } = await customFieldNamed(context, entity, field_name);
    const affected = sets.filter((set) => isIn(membership, set)).map((set) => set.id);
    if (unlink && affected.length === 0) {
      throw new SuppaError(
        'not_found',
        `${field_name} is not offered there.`,
        'resolve_custom_fields shows where it is.',
      );
    }
    return {
      target: { entity, id, title: field_name },
      explain() {
        const summary = { [unlink ? 'unlink' : 'link']: membership, required };
        return { summary, details: summary };
      },
      warnings:
        unlink && affected.length === sets.length
          ? [
              forPerson(
                'risk',
                `${field_name} is then offered nowhere. Its values stay.`,
                `Поле ${field_name} після цього ніде не пропонуватиметься. Його значення залишаться.`,
              ),
            ]
          : [],
      async *steps() {
        if (!unlink)
          return {
            id,
            name: field_name,
            linked: true,
            set_ids: yield* link(context, entity, id, membership, required),
          };
        yield {
          kind: 'remove',
          entity: LINKS,
          ids: (await readLinks(context, id, affected)).map((row) => row.id),
        };
        return { id, name: field_name, linked: false, set_ids: affected };
      },
    };
  },
});
