import { SuppaError } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import type { Title } from '../../../ports/schema-api.js';

/** By `value`, or for a relation by the `title` of its record, which means the same on any tenant. */
export type ModelContext = {
  field: string;
  value?: string | undefined;
  title?: string | undefined;
  required?: boolean | undefined;
};

export type ModelCustomField = ModelField & { contexts: ModelContext[] };

export type ModelEntity = {
  name: string;
  /** The platform's own. The model then holds only what the tenant added to it. */
  system?: boolean | undefined;
  title?: Title | undefined;
  /** Makes it a tabular part. */
  parent?: string | undefined;
  titleField?: string | undefined;
  /** The features that are on. */
  options: string[];
  fields: ModelField[];
  customFields: ModelCustomField[];
};

export type ModelForm = {
  name: string;
  alias?: string | undefined;
  type?: string | undefined;
  entity?: string | undefined;
  isPublic?: boolean | undefined;
  data?: Json | undefined;
  schema?: Json | undefined;
};

/** A schema with no ids, whether it came from a tenant, a file or Suppa 1.0. */
export type SchemaModel = {
  entities: ModelEntity[];
  /** A model without this key says nothing about forms. */
  forms?: ModelForm[] | undefined;
};

export const emptyEntity = (name: string): ModelEntity => ({
  name,
  system: true,
  options: [],
  fields: [],
  customFields: [],
});

/** By code point, which is the same on every machine. */
export const byName = <Item extends { name: string }>(items: Item[]): Item[] =>
  items.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));

export const contextLabel = ({ field, value, title }: ModelContext): string =>
  `${field}=${title ?? value ?? ''}`;

/** The named entities with their tabular parts, or all of them. */
export function narrowed<Entity extends { name: string; parent?: string | undefined }>(
  entities: Entity[],
  names: string[] | undefined,
): Entity[] {
  return names
    ? entities.filter(({ name, parent = '' }) => names.includes(name) || names.includes(parent))
    : entities;
}

export function assertAllNamed(names: string[] | undefined, known: string[]): void {
  const stranger = names?.find((name) => !known.includes(name));
  if (stranger === undefined) return;
  throw new SuppaError(
    'unknown_entity',
    `There is no entity ${quote(stranger)} there.${nearestHint(stranger, known)}`,
    'Correct entity_names.',
  );
}

export function narrowedModel(
  { entities, forms }: SchemaModel,
  names: string[] | undefined,
): SchemaModel {
  return {
    entities: narrowed(entities, names),
    forms: forms?.filter(({ entity = '' }) => names?.includes(entity) ?? true),
  };
}
