import { invalidArgument } from '../../base/errors.js';
import { entityName } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { switches } from '../../core/write/fields/field-input.js';
import { changedTitle, titleArgument } from '../../core/write/fields/title-argument.js';
import { planEntityUpdate } from './plan-entity-update.js';

export const updateEntityOptions = defineOperation({
  name: 'update_entity_options',
  summary:
    "Turn an entity's features on or off (comments, customFields, hierarchy…), or change its title.",
  toolset: 'schema',
  effect: 'change',
  gate: 'confirm',
  undoable: true,
  example: { entity_name: 'Deals', options_json: '{"reminders":true}' },
  input: {
    entity_name: entityName,
    options_json: switches.optional().describe('Such as {"customFields":true}'),
    title: titleArgument.optional(),
  },
  async plan({ entity_name, options_json: options, title }, context) {
    if (title === undefined && Object.keys(options ?? {}).length === 0) {
      throw invalidArgument('The call changes nothing.', 'Give options_json or title.');
    }
    const { title: old } = await context.schemas.of(entity_name, { fresh: true });
    const titles = title === undefined ? undefined : await changedTitle(context, old, title);
    return planEntityUpdate(context, entity_name, { options, title: titles });
  },
});
