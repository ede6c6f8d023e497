import { forAgent } from '../../../base/notices.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { AUTOMATIONS, MENU_ITEMS, WORKSPACES } from '../../../platform/entity-names.js';
import { readModelAutomations } from './model-automations.js';
import { readMenus, readWorkspaces, type FormIds, type StoredRow } from './model-navigation.js';
import {
  byName,
  type ModelAutomation,
  type ModelMenuItem,
  type ModelWorkspace,
  type Stored,
  type Surroundings,
} from './model.js';
import { unlessHidden } from './unless-hidden.js';

/** A kind that was not asked for, or cannot be read, is missing. */
export interface StoredSurroundings {
  model: Surroundings;
  workspaces: StoredRow<ModelWorkspace>[] | undefined;
  menus: StoredRow<ModelMenuItem>[] | undefined;
  automations: Stored<ModelAutomation>[] | undefined;
}

/** With `like`, only the kinds that it holds any of. */
export async function readSurroundings(
  context: ReadContext,
  forms: FormIds,
  like?: Surroundings,
): Promise<StoredSurroundings> {
  async function kind<Found>(
    key: keyof Surroundings,
    entity: string,
    read: () => Promise<Found>,
  ): Promise<Found | undefined> {
    if (like && (like[key] ?? []).length === 0) return undefined;
    const found = (await context.isVisible(entity)) ? await unlessHidden(read()) : undefined;
    if (found === undefined)
      context.note(forAgent('left_out', `The ${key} are left out: ${entity} cannot be read.`));
    return found;
  }
  const [workspaces, menus, automations] = await Promise.all([
    kind('workspaces', WORKSPACES, () => readWorkspaces(context, forms)),
    kind('menus', MENU_ITEMS, () => readMenus(context, forms)),
    kind('automations', AUTOMATIONS, () => readModelAutomations(context)),
  ]);
  const model = {
    workspaces: workspaces && byName(workspaces.map(({ item }) => item)),
    menus: menus?.tree,
    automations: automations && byName(automations.map(({ item }) => item)),
  };
  return { model, workspaces, menus: menus?.stored, automations };
}
