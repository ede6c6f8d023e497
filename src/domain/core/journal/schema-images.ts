import { objectOr } from '../../base/json.js';
import type { EntityChanges, SchemaWrite } from '../../ports/builder-api.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import type { CallContext } from '../call/call-context.js';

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
function gapsOf({ entity, before, after }: SchemaImage): BeforeImage[] {
  const languages = Object.keys(after.title ?? {}).filter((one) => !before.title?.[one]);
  const gained = [
    ...(languages.length > 0 ? [`a title in ${languages.join(', ')}`] : []),
    ...('titleField' in after && after.titleField && !objectOr(before).titleField
      ? ['a title field']
      : []),
  ];
  return gained.map((what) => ({
    kind: 'gap',
    entity,
    reason: `It gives ${what} where there was none, and undo cannot take that away.`,
  }));
}

/** Nothing for a write that adds to the schema, since the platform takes nothing out of one. */
export async function schemaImages(
  context: CallContext,
  write: SchemaWrite,
): Promise<BeforeImage[] | undefined> {
  const { entity } = write;
  const withGaps = (image: SchemaImage): BeforeImage[] => [image, ...gapsOf(image)];
  if (write.action === 'update field')
    return withGaps({ kind: 'field', entity, before: write.from, after: write.to });
  if (write.action !== 'update entity') return undefined;
  const before = settingsNamedBy(write.changes, await context.schemas.of(entity, { fresh: true }));
  return withGaps({ kind: 'entity', entity, before, after: write.changes });
}
