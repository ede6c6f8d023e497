import { objectOr } from '../../base/json.js';
import { forPerson, type Wording } from '../../base/notices.js';
import type { EntityChanges, SchemaWrite } from '../../ports/builder-api.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';

export type FieldImage = Extract<BeforeImage, { kind: 'field' }>;
export type EntityImage = Extract<BeforeImage, { kind: 'entity' }>;

export type SchemaImage = FieldImage | EntityImage;

export const isSchemaImage = <Image extends BeforeImage>(
  image: Image,
): image is Image & SchemaImage => image.kind === 'field' || image.kind === 'entity';

/** What an entity has now, of the settings that `changes` names. */
export function settingsNamedBy(changes: EntityChanges, schema: EntitySchema): EntityChanges {
  const options = Object.keys(changes.options ?? {}).map(
    (name) => [name, schema.options[name] ?? false] as const,
  );
  return {
    title: changes.title && schema.title,
    titleField: changes.titleField && schema.titleField,
    options: changes.options && Object.fromEntries(options),
  };
}

/** A write only ever sets a language's text or a title field, so what had none cannot get none back. */
export function gapsOf({ before, after }: SchemaImage): Wording[] {
  const gap = (en: string, uk: string): Wording =>
    forPerson(
      'no_undo',
      `It gives ${en} where there was none, and undo cannot take that away.`,
      `Зміна додає ${uk}, і скасування цього не прибере.`,
    );
  const languages = Object.keys(after.title ?? {})
    .filter((one) => !before.title?.[one])
    .join(', ');
  const isNamed = 'titleField' in after && after.titleField && !objectOr(before).titleField;
  return [
    ...(languages ? [gap(`a title in ${languages}`, `назву мовою ${languages}`)] : []),
    ...(isNamed ? [gap('a title field', 'поле назви')] : []),
  ];
}

/** Nothing for a write that adds to the schema, since the platform takes nothing out of one. */
export async function schemaImage(
  context: ReadContext,
  write: SchemaWrite,
): Promise<SchemaImage | undefined> {
  const { entity } = write;
  if (write.action === 'update field')
    return { kind: 'field', entity, before: write.from, after: write.to };
  if (write.action !== 'update entity') return undefined;
  const before = settingsNamedBy(write.changes, await context.schemas.of(entity, { fresh: true }));
  return { kind: 'entity', entity, before, after: write.changes };
}
