import * as z from 'zod';
import { isJsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { entityName, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { getRow } from '../../core/read/read-rows.js';
import { titleArgument } from '../../core/write/fields/title-argument.js';
import { WORKSPACES } from '../../platform/entity-names.js';
import { menuLink, parentWithin, planMenuItem } from './navigation.js';

export const addMenuItem = defineOperation({
  name: 'add_menu_item',
  summary:
    'Add an item to the navigation. It opens an entity, a form or a URL, or else is a folder.',
  toolset: 'schema',
  effect: 'create',
  undoable: true,
  example: { workspace_id: 1, title: 'Sample', entity_name: 'Deals' },
  input: {
    workspace_id: recordId.optional().describe("Puts it under that workspace's item"),
    title: titleArgument,
    entity_name: entityName.optional(),
    form_id: recordId.optional(),
    url: menuLink.optional(),
    parent_id: recordId.optional().describe('Another menu item'),
    icon: shortText.optional(),
    order: z.number().optional(),
    menu_type: shortText.optional(),
    is_active: z.boolean().optional(),
  },
  aliases: { name: 'title', href: 'url', entity: 'entity_name' },
  async plan({ workspace_id, entity_name, url, parent_id, title, icon, order, ...args }, context) {
    const entity = entity_name === undefined ? undefined : await context.schemas.of(entity_name);
    if (entity && url !== undefined)
      context.note(
        forAgent('interpreted', `The item opens ${url}, and not the list of ${entity.name}.`),
      );
    const workspace =
      workspace_id === undefined
        ? undefined
        : await getRow(context, WORKSPACES, workspace_id, {
            defaults: { name: true, alias: true, defaultRout: true },
          });
    const plan = await planMenuItem(context, {
      title,
      href: url ?? (entity && `/entity/${entity.name}`),
      parent: workspace ? await parentWithin(context, workspace, parent_id) : parent_id,
      icon,
      order,
      type: args.menu_type,
      form: args.form_id,
      isActive: args.is_active,
    });
    return {
      ...plan,
      async *steps() {
        const { parent, ...item } = yield* plan.steps();
        return {
          ...item,
          title: item.name,
          url,
          parent: isJsonObject(parent) ? { ...parent, title: parent.name } : parent,
          workspace: workspace && { id: workspace.id, name: workspace.name },
          entity: entity && { id: entity.id, name: entity.name },
        };
      },
    };
  },
});
