import { badRequest } from '../refusal.js';
import type { Field } from '../schema/model.js';
import type { Row, Table, Values } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';

export interface Offered {
  field: Field;
  link: Row;
}

const isLive = ({ deletedAt }: Row): boolean => deletedAt === null;

export function valuesTable(tenant: Tenant, { entity }: Table): Table {
  if (!entity.options?.customFields)
    throw badRequest(`Custom fields are not enabled on ${entity.name}`);
  return tenant.table(`${entity.name}CustomFields`);
}

export function setsOf(tenant: Tenant, owner: Table): Row[] {
  return tenant.table('CustomFieldSets').referringTo('entity', owner.entity.id).filter(isLive);
}

/** The sets whose context these values are in. */
export function setsFor(tenant: Tenant, owner: Table, values: Values): Row[] {
  const holds = (value: unknown, wanted: unknown): boolean =>
    ['string', 'number', 'boolean'].includes(typeof value) && String(value) === wanted;
  return setsOf(tenant, owner).filter(({ contextField, contextValue }) =>
    holds(values[String(contextField)], contextValue),
  );
}

export function offeredIn(tenant: Tenant, owner: Table, sets: Row[]): Offered[] {
  const fields = [...valuesTable(tenant, owner).entity.fields.values()];
  const links = sets
    .flatMap(({ id }) => tenant.table('CustomFieldSetFields').referringTo('set', id))
    .filter(isLive);
  return fields.flatMap((field) => {
    const own = links.filter((link) => link.field === field.id);
    const link = own.find(({ required }) => required) ?? own[0];
    return link ? [{ field, link }] : [];
  });
}
