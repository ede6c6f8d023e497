import type { Tenant } from '../store/tenant.js';
import type { Entity, Field, Title } from './model.js';
import { ENTITY_OPTIONS, isToMany, targetOf } from './model.js';

type Description = Record<string, unknown>;

const DEFAULT_FIELD_OPTIONS = {
  canGroup: true,
  canSort: true,
  canFilter: true,
  showInTable: true,
  editFromTable: true,
  readOnly: false,
  searchable: false,
};

function describeTitle(ownerId: number, key: string, title?: Title | null): Description | null {
  if (!title || Object.keys(title).length === 0) return null;
  return { id: 500_000 + ownerId, key, ...title };
}

function reference(named: { id: number; name: string } | undefined): Description | null {
  return named ? { id: named.id, name: named.name } : null;
}

function titleFieldOf(tenant: Tenant, entity: Entity): Description | null {
  const { fields, formerTitleField: former } = entity;
  const titleField =
    former && tenant.now().getTime() < former.until ? former.name : entity.titleField;
  return reference(titleField === undefined ? undefined : fields.get(titleField));
}

export function describeField(tenant: Tenant, entity: Entity, field: Field): Description {
  const target = targetOf(field);
  const isUntyped =
    field.subType === 'html_text' && field.initiator === 'system' && tenant.speaks('html-untyped');
  return {
    id: field.id,
    name: field.name,
    type: field.type,
    subType: isUntyped ? null : (field.subType ?? null),
    relationTarget: field.relationTarget ?? null,
    representativeField:
      target === undefined ? null : titleFieldOf(tenant, tenant.table(target).entity),
    title: describeTitle(field.id, `${entity.name}.${field.name}`, field.title),
    initiator: field.initiator,
    notNull: field.notNull ?? false,
    unique: field.unique ?? false,
    isArray: isToMany(field),
    defaultValue: field.defaultValue ?? null,
    minLength: field.minLength ?? null,
    maxLength: field.maxLength ?? null,
    minValue: field.minValue ?? null,
    maxValue: field.maxValue ?? null,
    decimalPlaces: field.decimalPlaces ?? null,
    // Assumed: where the flag shows.
    ...(field.encrypted && { encrypted: true }),
    isOnlyPositive: field.isOnlyPositive ?? false,
    options: { ...DEFAULT_FIELD_OPTIONS, readOnly: field.generated ?? false, ...field.options },
  };
}

function identify(tenant: Tenant, entity: Entity): Description {
  return {
    id: entity.id,
    name: entity.name,
    title: describeTitle(entity.id, entity.name, entity.title),
    type: entity.parentEntity === undefined ? 'entity' : 'tabular-part',
    initiator: entity.initiator,
    representativeField: titleFieldOf(tenant, entity),
  };
}

export function summarizeEntity(tenant: Tenant, entity: Entity): Description {
  const { parentEntity } = entity;
  return {
    ...identify(tenant, entity),
    icon: null,
    application: null,
    // Assumed: the shape of a parent.
    parentEntity: parentEntity === undefined ? null : reference(tenant.table(parentEntity).entity),
  };
}

export function shownFields(tenant: Tenant, { fields, stale }: Entity): Field[] {
  if (stale && tenant.now().getTime() < stale.until) return stale.fields;
  return [...fields.values()].filter(({ isEnvelope }) => !isEnvelope);
}

export function describeEntity(tenant: Tenant, entity: Entity): Description {
  return {
    ...identify(tenant, entity),
    options: Object.fromEntries(
      ENTITY_OPTIONS.map((name) => [name, entity.options?.[name] ?? false]),
    ),
    fields: shownFields(tenant, entity).map((field) => describeField(tenant, entity, field)),
  };
}
