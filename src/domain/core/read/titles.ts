import { unlessRefused } from '../../base/errors.js';
import { isJsonObject, type Json, type JsonObject } from '../../base/json.js';
import { ENVELOPE, isEnum, targetOf } from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import type { EntitySchema, FieldSchema } from '../../ports/schema-api.js';
import type { Schemas } from '../schemas/schemas.js';

const USUAL_TITLE_FIELDS = ['title', 'fullName', 'name', 'fileName'];

/** The texts of a title by language. The platform mixes its own id and key in among them. */
export function languagesOf(title: Json | undefined): Record<string, string> {
  if (!isJsonObject(title)) return {};
  return Object.fromEntries(
    Object.entries(title).flatMap(([key, text]) =>
      key !== 'id' && /^[a-z]{2}([-_]\w+)?$/.test(key) && typeof text === 'string' && text !== ''
        ? [[key, text]]
        : [],
    ),
  );
}

/** Every spelling of a value that is plain text or text by language. */
export function textsOf(value: Json | undefined): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return Object.values(languagesOf(value));
}

export function inLanguage(value: Json | undefined, language: string): string | undefined {
  return languagesOf(value)[language] ?? textsOf(value)[0];
}

/** The field that names a record, for entities that declare none too. */
export function titleFieldOf(schema: EntitySchema): string | undefined {
  const usable = (name: string | undefined): boolean =>
    schema.fields.some((field) => field.name === name && name !== 'id' && !targetOf(field));
  return [schema.titleField, ...USUAL_TITLE_FIELDS].find(usable);
}

export function titleProjection(schema: EntitySchema): Projection {
  const field = titleFieldOf(schema);
  return field === undefined ? { id: true } : { id: true, [field]: true };
}

export function titleOf(row: JsonObject, schema: EntitySchema, language: string): string | null {
  const field = titleFieldOf(schema);
  return (field === undefined ? undefined : inLanguage(row[field], language)) ?? null;
}

/** The field by which a reader knows the record that a relation points at. */
export async function labelField(
  field: FieldSchema,
  schemas: Schemas,
): Promise<string | undefined> {
  if (isEnum(field)) return 'value';
  if (field.targetTitleField !== undefined) return field.targetTitleField;
  const target = targetOf(field);
  const schema = target === undefined ? undefined : await unlessRefused(schemas.of(target));
  return schema && titleFieldOf(schema);
}

export async function labelProjection(field: FieldSchema, schemas: Schemas): Promise<Projection> {
  return { id: true, [(await labelField(field, schemas)) ?? 'id']: true };
}

/** How to ask for a field so that its value is readable. */
export async function readableProjection(
  fields: FieldSchema[],
  schemas: Schemas,
): Promise<Projection> {
  const entries = fields.map(async (field): Promise<[string, Projection[string]]> => [
    field.name,
    targetOf(field) === undefined ? true : await labelProjection(field, schemas),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

/** The same for fields that are being written, custom ones among them. */
export async function writtenProjection(
  written: { field: FieldSchema; inner?: FieldSchema[] | undefined }[],
  schemas: Schemas,
): Promise<Projection> {
  const custom = written.find(({ inner }) => inner)?.inner;
  return {
    ...(await readableProjection(
      written.map(({ field }) => field),
      schemas,
    )),
    ...(custom && { [ENVELOPE]: await readableProjection(custom, schemas) }),
  };
}

export const hasSecretTitle = (schema: EntitySchema): boolean =>
  schema.fields.some(({ name, isEncrypted }) => isEncrypted && name === titleFieldOf(schema));
