import * as z from 'zod';
import { invalidArgument, SuppaError } from '../errors.js';
import { idOf } from '../json.js';
import { entityName, recordId, shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { getRow } from '../query/read-rows.js';
import { planCreate } from '../records/plan-create.js';
import { titleValue } from './titles-in-languages.js';

export const addMenuItem = defineOperation({
  name: 'add_menu_item',
  summary:
    "Add an item to a workspace's menu. It opens an entity, a form or a URL, or else is a folder.",
  toolset: 'schema',
  effect: 'create',
  input: {
    workspace_id: recordId,
    title: shortText,
    entity_name: entityName.optional(),
    form_id: recordId.optional(),
    url: z
      .string()
      .regex(/^(https?:\/\/|\/)\S*$/i, 'must be an http or https address, or a path')
      .optional(),
    parent_id: recordId.optional().describe('A menu item of the same workspace'),
    icon: shortText.optional(),
  },
  async plan(
    { workspace_id: workspace, entity_name, form_id: form, url, parent_id: parent, title, icon },
    context,
  ) {
    if (url !== undefined && (entity_name ?? form) !== undefined) {
      throw invalidArgument(
        'An item opens a URL, or else an entity or a form.',
        'Give one of them.',
      );
    }
    const items = await context.schemas.assumedEntity('menuItems');
    const holder =
      parent === undefined
        ? undefined
        : await getRow(context, items, parent, { defaults: { workspace: { id: true } } });
    if (holder && idOf(holder.workspace) !== workspace) {
      throw new SuppaError(
        'conflict',
        `Item ${holder.id} is in another workspace.`,
        'Choose another parent_id.',
      );
    }
    const entity =
      entity_name === undefined ? undefined : (await context.schemas.of(entity_name)).id;
    const values = {
      workspace,
      title: await titleValue(context, items, 'title', title),
      entity,
      form,
      url,
      parent,
      icon,
    };
    const plan = await planCreate(context, { entity: items, values });
    return { ...plan, touches: [{ entity: items, verb: 'create' }] };
  },
});
