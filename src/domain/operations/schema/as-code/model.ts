import { SuppaError } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { isRelation } from '../../../core/write/fields/field-types.js';
import { isEnum } from '../../../platform/field-kinds.js';
import type { Graph } from '../../../ports/automations.js';
import type { Title } from '../../../ports/schema-api.js';

/** By `value`, or for a relation by the `title` of its record, which means the same on any tenant. */
export type ModelContext = {
  field: string;
  value?: string | undefined;
  title?: string | undefined;
  required?: boolean | undefined;
};

export type ModelOwnField = ModelField & {
  /** Its name on a tenant that has not renamed it yet. */
  renamedFrom?: string | undefined;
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
  fields: ModelOwnField[];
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

/** Forms are named by their keys. */
export type ModelWorkspace = {
  name: string;
  alias?: string | undefined;
  defaultRoute?: string | undefined;
  sidebarForm?: string | undefined;
  filterForm?: string | undefined;
};

export type ModelMenuItem = {
  name: Title;
  href?: string | undefined;
  icon?: string | undefined;
  order?: number | undefined;
  type?: string | undefined;
  /** True unless it says otherwise. */
  isActive?: boolean | undefined;
  form?: string | undefined;
  /** The names of the roles that see it. */
  roles?: string[] | undefined;
  items?: ModelMenuItem[] | undefined;
};

export type ModelAutomation = {
  name: string;
  description?: string | undefined;
  /** The draft. Missing where it has a shape that cannot be read. */
  graph?: Graph | undefined;
  /** Known only of a tenant. No file holds it, so that none can switch an automation on. */
  isPublished?: boolean | undefined;
};

/** What stands around the entities and forms. A model without one of these keys says nothing about it. */
export type Surroundings = {
  workspaces?: ModelWorkspace[] | undefined;
  menus?: ModelMenuItem[] | undefined;
  automations?: ModelAutomation[] | undefined;
};

/** A schema with no ids, whether it came from a tenant, a file or Suppa 1.0. */
export type SchemaModel = Surroundings & {
  entities: ModelEntity[];
  /** A model without this key says nothing about forms. */
  forms?: ModelForm[] | undefined;
  /** Whether an enum or a relation that shows no default has none. Version 1 of the file left them out. */
  statesEveryDefault?: boolean | undefined;
  /** What a partial export lacks, by kind. */
  leftOut?: Record<string, string[]> | undefined;
};

/** A part of a model, with its row on the tenant. */
export type Stored<Item> = { id: number; key: string; item: Item };

export const workspaceKey = ({ alias, name }: ModelWorkspace): string => alias ?? name;

export const menuName = ({ name }: Pick<ModelMenuItem, 'name'>): string =>
  name.en ?? Object.entries(name).sort()[0]?.[1] ?? '';

export const menuKey = (item: ModelMenuItem, parent: string | undefined): string =>
  parent === undefined ? menuName(item) : `${parent} > ${menuName(item)}`;

export type MenuEntry = { key: string; parent: string | undefined; item: ModelMenuItem };

/** Each item under the path of names that leads to it, and after its parent. */
export function menuEntries(items: ModelMenuItem[] = [], parent?: string): MenuEntry[] {
  return items.flatMap((item) => {
    const key = menuKey(item, parent);
    return [{ key, parent, item }, ...menuEntries(item.items, key)];
  });
}

/** Whether its default is a record, which a model holds by its value or title. */
export const pointsAtRecords = (field: ModelField): boolean => isEnum(field) || isRelation(field);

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

/** Workspaces, menus and automations belong to no one entity, so only a whole model has them. */
export function narrowedModel(model: SchemaModel, names: string[] | undefined): SchemaModel {
  if (!names) return model;
  return {
    entities: narrowed(model.entities, names),
    forms: model.forms?.filter(({ entity = '' }) => names.includes(entity)),
    statesEveryDefault: model.statesEveryDefault,
  };
}
