import { SuppaError } from '../../base/errors.js';
import { idOf, textAt, type Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import type { FieldSchema } from '../../ports/schema-api.js';

export type Attached = { id: number; fileName: string };

export const FILE_NAME: Projection = { id: true, fileName: true };

export const holdsFiles = (field: FieldSchema): boolean => targetOf(field) === 'Files';

export async function fileFields({ schemas }: ReadContext, entity: string): Promise<FieldSchema[]> {
  const fields = (await schemas.of(entity)).fields.filter(holdsFiles);
  if (fields.length > 0) return fields;
  throw new SuppaError(
    'unknown_field',
    `${entity} has no field for files.`,
    'add_field can add one of type multi-file.',
  );
}

/** With no name: the only such field, or the one named attachments. */
export async function fileField(
  context: ReadContext,
  entity: string,
  name: string | undefined,
): Promise<FieldSchema> {
  const named = name === undefined ? undefined : await context.schemas.field(entity, name);
  if (named && holdsFiles(named)) return named;
  const fields = await fileFields(context, entity);
  const usual = fields.find((field) => fields.length === 1 || field.name === 'attachments');
  if (name === undefined && usual) return usual;
  const next = `Name one of: ${fields.map((field) => field.name).join(', ')}.`;
  throw name === undefined
    ? new SuppaError('ambiguous', `${entity} has several fields for files.`, next)
    : new SuppaError('unknown_field', `${entity} has no field ${quote(name)} for files.`, next);
}

export function attachedIn(value: Json | undefined): Attached[] {
  return [value ?? null].flat().flatMap((file) => {
    const id = idOf(file);
    return id === undefined ? [] : [{ id, fileName: textAt(file, 'fileName') ?? '' }];
  });
}
