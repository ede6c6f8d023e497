import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { toLatin } from '../../base/text/latin.js';
import { recordId, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { noteNamesakes } from '../../core/read/note-namesakes.js';
import { planCreate } from '../../core/write/plan-create.js';
import { WORKSPACES } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import { menuLink, planMenuItem, workspaceLink } from './navigation.js';

async function isTaken(context: ReadContext, alias: string): Promise<boolean> {
  return (await context.records.count(WORKSPACES, { filters: [where('alias', '=', alias)] })) > 0;
}

/** The alias is the workspace's address, so no two may share one. */
async function freeAlias(
  context: ReadContext,
  name: string,
  given: string | undefined,
): Promise<string> {
  const words = toLatin(name)
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? ['workspace'];
  const wanted = given ?? words.join('_');
  if (!(await isTaken(context, wanted))) return wanted;
  if (given !== undefined)
    throw new SuppaError(
      'conflict',
      `A workspace has the alias ${given} already.`,
      'Choose another alias.',
    );
  let number = 2;
  while (await isTaken(context, `${wanted}_${number}`)) number += 1;
  context.note(forAgent('interpreted', `Another workspace has the alias ${wanted}.`));
  return `${wanted}_${number}`;
}

export const createWorkspace = defineOperation({
  name: 'create_workspace',
  summary: 'Create a workspace, with its item in the navigation.',
  toolset: 'schema',
  effect: 'create',
  undoable: true,
  example: { name: 'Sample' },
  input: {
    name: shortText,
    icon: shortText.optional(),
    alias: z
      .string()
      .regex(/^[\w-]{1,100}$/, 'must be Latin letters, digits, _ or -')
      .optional(),
    default_route: menuLink.optional(),
    sidebar_form_id: recordId.optional(),
    filter_form_id: recordId.optional(),
    add_nav_item: z.boolean().optional(),
    parent_menu_id: recordId.optional(),
    order: z.number().optional(),
  },
  async plan({ name, icon, order, add_nav_item = true, ...args }, context) {
    if (!add_nav_item && (icon ?? order ?? args.parent_menu_id) !== undefined)
      context.note(
        forAgent(
          'left_out',
          'icon, order and parent_menu_id belong to the navigation item, so they were not stored.',
        ),
      );
    await noteNamesakes(context, { entity: WORKSPACES, noun: 'workspace', name });
    const alias = await freeAlias(context, name, args.alias);
    const href = args.default_route ?? workspaceLink(alias);
    const values = {
      name,
      alias,
      defaultRout: href,
      sidebarForm: args.sidebar_form_id,
      filterForm: args.filter_form_id,
    };
    const plan = await planCreate(context, { entity: WORKSPACES, values });
    const item = add_nav_item
      ? await planMenuItem(context, { title: name, href, icon, order, parent: args.parent_menu_id })
      : undefined;
    return {
      ...plan,
      async *steps() {
        const workspace = yield* plan.steps();
        const made = item && (yield* item.steps());
        return { ...workspace, icon: made?.icon, menu_item_id: made?.id ?? null };
      },
    };
  },
});
