import * as z from 'zod';
import { SuppaError } from '../../base/errors.js';
import { idOf, textAt, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Plan } from '../../core/call/plan.js';
import { noteNamesakes } from '../../core/read/note-namesakes.js';
import { getRow, readRows } from '../../core/read/read-rows.js';
import { inLanguage, textsOf } from '../../core/read/titles.js';
import { titleValue } from '../../core/write/fields/titles-in-languages.js';
import { planCreate } from '../../core/write/plan-create.js';
import { MENU_ITEMS } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { Title } from '../../ports/schema-api.js';

/** No other scheme, since a menu item is a link that people click. */
export const menuLink = z
  .string()
  .max(2000)
  .regex(/^(https?:\/\/|\/)\S*$/i, 'must be an http or https address, or a path');

export const workspaceLink = (alias: string): string => `/workspace/${alias}`;

export interface MenuItem {
  title: string | Title;
  href: string | undefined;
  parent: number | undefined;
  icon?: string | undefined;
  order?: number | undefined;
  type?: string | undefined;
  form?: number | undefined;
  isActive?: boolean | undefined;
}

async function menuName(context: PlanContext, title: string | Title): Promise<Json | undefined> {
  if (typeof title === 'string') return titleValue(context, MENU_ITEMS, 'name', title);
  if ((await context.schemas.field(MENU_ITEMS, 'name'))?.type === 'multi-language') return title;
  context.note(forAgent('left_out', "This tenant's menu items have a name in one language only."));
  return inLanguage(title, context.language);
}

export async function planMenuItem(
  context: PlanContext,
  { title, isActive = true, ...item }: MenuItem,
): Promise<Plan<Row>> {
  // Before any write, since a workspace is created ahead of its item.
  if (item.parent !== undefined) await getRow(context, MENU_ITEMS, item.parent, { defaults: {} });
  const name = await menuName(context, title);
  const among = [
    item.parent === undefined ? where('parent', 'is null') : where('parent.id', '=', item.parent),
  ];
  await noteNamesakes(context, { entity: MENU_ITEMS, noun: 'menu item', name: title, among });
  return planCreate(context, {
    entity: MENU_ITEMS,
    values: { name, isActive, ...item },
  });
}

/** An item has no relation to a workspace: it only links to it. */
async function ownItemOf(context: ReadContext, workspace: Row): Promise<Row> {
  const link = workspaceLink(textAt(workspace.alias) ?? '');
  const filters = [where('href', 'in', [link, textAt(workspace.defaultRout) ?? link])];
  const linking = await readRows(context, MENU_ITEMS, {
    filters,
    defaults: { name: true, href: true },
  });
  // A default route may be an entity's list, which other items open too.
  const named = linking.filter(({ name }) => textsOf(name).includes(textAt(workspace.name) ?? ''));
  const [item, ...others] = named.length > 0 ? named : linking.filter(({ href }) => href === link);
  if (item && others.length === 0) return item;
  throw new SuppaError(
    item ? 'ambiguous' : 'not_found',
    `Workspace ${workspace.id} has ${item ? 'several items' : 'no item'} of its own in the navigation.`,
    `Give parent_id without workspace_id. search_records on ${MENU_ITEMS} lists the items.`,
  );
}

/** The workspace's own item, or `parent` if that is under it. */
export async function parentWithin(
  context: ReadContext,
  workspace: Row,
  parent: number | undefined,
): Promise<number> {
  const own = await ownItemOf(context, workspace);
  const seen = new Set<number>();
  let id: number | undefined = parent ?? own.id;
  while (id !== undefined && id !== own.id && !seen.has(id)) {
    seen.add(id);
    id = idOf(
      (await getRow(context, MENU_ITEMS, id, { defaults: { parent: { id: true } } })).parent,
    );
  }
  if (id === own.id) return parent ?? own.id;
  throw new SuppaError(
    'conflict',
    `Item ${parent ?? ''} is not in workspace ${workspace.id}.`,
    'Choose another parent_id.',
  );
}
