import { someText } from '../../../core/call/argument-types.js';
import type { CallContext, FileContext } from '../../../core/call/call-context.js';
import { settled } from '../../../core/write/fields/field-input.js';
import type { Localise } from '../../../core/write/fields/titles-in-languages.js';
import { isBackupId } from '../../../platform/backup-ids.js';
import { valuesTableOf } from '../../../platform/field-kinds.js';
import { narrowedModel, type ModelMenuItem, type SchemaModel } from './model.js';
import { readModel } from './read-model.js';

const MAX_FILE_BYTES = 5_000_000;

export const sourceArgument = someText.max(4096).meta({
  description: "A .json or .yaml file, a backup's id, or a tenant",
  sharedDescription: 'A tenant',
});

export async function modelOfFile(
  context: FileContext,
  path: string | undefined,
  content?: string,
): Promise<SchemaModel> {
  const text =
    path === undefined ? (content ?? '') : await context.disk.readText(path, MAX_FILE_BYTES);
  return (await import('./model-text.js')).parseModel(text, path ?? 'content');
}

/** With plain titles in the languages of the tenant that the model is compared with. */
export function settledModel(model: SchemaModel, localise: Localise): SchemaModel {
  const settledItem = (item: ModelMenuItem): ModelMenuItem => ({
    ...item,
    name: localise(item.name) ?? item.name,
    items: item.items?.map(settledItem),
  });
  return {
    ...model,
    menus: model.menus?.map(settledItem),
    entities: model.entities.map((entity) => ({
      ...entity,
      title: localise(entity.title),
      fields: entity.fields.map((field) => settled(entity.name, field, localise)),
      customFields: entity.customFields.map((field) =>
        settled(valuesTableOf(entity.name), field, localise),
      ),
    })),
  };
}

/** A mistyped file name must not be taken for a host, so anything like a path is a file. */
const isFile = (source: string): boolean =>
  !/^https?:\/\//i.test(source) && /^-$|[\\/]|\.(json|ya?ml)"?$/i.test(source);

/** That of a file or a backup. Nothing, if the source is a tenant. */
export async function storedModel(
  context: CallContext,
  source: string,
): Promise<SchemaModel | undefined> {
  if (isBackupId(source))
    return (await import('./backup-model.js')).modelOfBackupNamed(context, source);
  return isFile(source) ? modelOfFile(context, source) : undefined;
}

export async function modelOfSource(
  context: CallContext,
  source: string,
  names: string[] | undefined,
): Promise<SchemaModel> {
  const stored = await storedModel(context, source);
  return stored ? narrowedModel(stored, names) : readModel(await context.elsewhere(source), names);
}
