import { SuppaError } from '../../../base/errors.js';
import type { CallContext } from '../../../core/call/call-context.js';
import { AUTOMATIONS, FORMS, MENU_ITEMS, WORKSPACES } from '../../../platform/entity-names.js';
import { valuesTableOf } from '../../../platform/field-kinds.js';
import type { Backup } from '../../snapshots/backup.js';
import { openBackup } from '../../snapshots/find-backup.js';
import { parseModel } from './model-text.js';
import type { SchemaModel } from './model.js';

/** The schema in a backup, without what the entity lists hide today. Nothing, if it has none. */
export async function modelOfBackup(backup: Backup): Promise<SchemaModel | undefined> {
  const text = await backup.schemaText();
  if (text === undefined) return undefined;
  const model = parseModel(text, `The schema in the backup ${backup.id}`);
  const { isVisible } = backup.context;
  async function visible<Item>(items: Item[], nameOf: (item: Item) => string): Promise<Item[]> {
    const verdicts = await Promise.all(items.map((item) => isVisible(nameOf(item))));
    return items.filter((_item, at) => verdicts[at]);
  }
  async function shown<Field extends { name: string }>(
    entity: string,
    fields: Field[],
  ): Promise<Field[]> {
    const hidden = await Promise.all(
      fields.map(({ name }) => backup.lists.fields.hides(entity, name)),
    );
    return fields.filter((_field, at) => !hidden[at]);
  }
  const entities = (await visible(model.entities, ({ name }) => name)).map(async (entity) => ({
    ...entity,
    fields: await shown(entity.name, entity.fields),
    customFields: await visible(await shown(entity.name, entity.customFields), () =>
      valuesTableOf(entity.name),
    ),
  }));
  const forms = (await isVisible(FORMS)) ? model.forms : undefined;
  return {
    ...model,
    entities: await Promise.all(entities),
    forms: forms && (await visible(forms, ({ entity = FORMS }) => entity)),
    workspaces: (await isVisible(WORKSPACES)) ? model.workspaces : undefined,
    menus: (await isVisible(MENU_ITEMS)) ? model.menus : undefined,
    automations: (await isVisible(AUTOMATIONS)) ? model.automations : undefined,
  };
}

export async function modelOfBackupNamed(context: CallContext, id: string): Promise<SchemaModel> {
  const model = await modelOfBackup(await openBackup(context, id));
  if (model) return model;
  throw new SuppaError('not_found', `The backup ${id} has no schema.`, 'Use another backup.');
}
