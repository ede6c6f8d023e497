import { forAgent } from '../../../base/notices.js';
import { listSome } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { formKey, readFormIds } from './model-forms.js';
import { menuEntries, workspaceKey, type SchemaModel } from './model.js';
import { readSurroundings } from './read-surroundings.js';

/** The names of what the tenant has and a partial model lacks, by kind. A note says them too. */
export async function leftOutOf(
  context: ReadContext,
  model: SchemaModel,
): Promise<Record<string, string[]>> {
  const formIds = await readFormIds(context);
  const {
    workspaces = [],
    menus,
    automations = [],
  } = (await readSurroundings(context, formIds)).model;
  const held = new Set(model.forms?.map(formKey));
  const kinds = Object.entries({
    entities: (await context.schemas.entities())
      .filter(
        ({ name, isClientEntity }) =>
          isClientEntity && !model.entities.some((one) => one.name === name),
      )
      .map(({ name }) => name)
      .sort(),
    forms: [...formIds.keys()].filter((key) => !held.has(key)),
    workspaces: workspaces.map(workspaceKey),
    menus: menuEntries(menus).map(({ key }) => key),
    automations: automations.map(({ name }) => name),
  }).filter(([, names]) => names.length > 0);
  const said = kinds.map(([kind, names]) => `${kind}: ${listSome(names)}`);
  if (said.length > 0)
    context.note(forAgent('left_out', `This export leaves out ${said.join('; ')}.`));
  return Object.fromEntries(kinds);
}
