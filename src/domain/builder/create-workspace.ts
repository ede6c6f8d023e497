import { shortText } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { planCreate } from '../records/plan-create.js';
import { titleValue } from './titles-in-languages.js';

export const createWorkspace = defineOperation({
  name: 'create_workspace',
  summary: 'Create a workspace, with its item in the navigation.',
  toolset: 'schema',
  effect: 'create',
  input: { name: shortText, icon: shortText.optional() },
  async plan({ name, icon }, context) {
    const [entity, items] = [
      await context.schemas.assumedEntity('workspaces'),
      await context.schemas.assumedEntity('menuItems'),
    ];
    const plan = await planCreate(context, {
      entity,
      values: { name: await titleValue(context, entity, 'name', name), icon },
    });
    const title = await titleValue(context, items, 'title', name);
    return {
      ...plan,
      touches: [
        { entity, verb: 'create' },
        { entity: items, verb: 'create' },
      ],
      async *steps() {
        const workspace = yield* plan.steps();
        const item = await planCreate(context, {
          entity: items,
          values: { workspace: workspace.id, title, icon },
        });
        return { ...workspace, menu_item_id: (yield* item.steps()).id };
      },
    };
  },
});
