import * as z from 'zod';
import { badRequest } from '../refusal.js';
import { idShape } from '../scalars.js';
import { shownFields } from '../schema/describe.js';
import type { Field } from '../schema/model.js';
import { newFieldShape, readFieldSpec } from '../schema/read-field-spec.js';
import type { Table } from '../store/table.js';
import { emptyValue } from '../store/table.js';
import type { Session, Tenant } from '../store/tenant.js';
import { insertRows } from '../write/save.js';
import { setsFor, setsOf, valuesTable } from './sets.js';

const SCHEMA_LAG_MS = 60_000;

export const addShape = z.object({
  fields: z.array(newFieldShape).min(1),
  setIds: z.array(idShape).optional(),
  contextField: z.string().optional(),
  contextValue: z.coerce.string().optional(),
});

type Addition = z.infer<typeof addShape>;

const parkingKey = ({ entity }: Table, name: string): string => `${entity.name}.${name}`;

/** Described: the schema route goes on showing the old fields for up to a minute. */
function startLag(tenant: Tenant, { entity }: Table): void {
  entity.stale = {
    fields: shownFields(tenant, entity),
    until: tenant.now().getTime() + SCHEMA_LAG_MS,
  };
}

function setIdsFor(
  session: Session,
  owner: Table,
  { setIds = [], contextField, contextValue }: Addition,
): number[] {
  const { tenant } = session;
  if (contextField !== undefined && contextValue !== undefined) {
    const set = {
      entity: { id: owner.entity.id },
      contextField: owner.field(contextField).name,
      contextValue,
    };
    const known = setsFor(tenant, owner, { [contextField]: contextValue });
    return (
      known.length > 0 ? known : insertRows(session, tenant.table('CustomFieldSets'), [set])
    ).map(({ id }) => id);
  }
  const own = setsOf(tenant, owner).map(({ id }) => id);
  if (setIds.length > 0 && setIds.every((id) => own.includes(id))) return setIds;
  throw badRequest('A custom field must belong to a set of its entity');
}

/** Described: all of the fields are made, or none. */
export function addCustomFields(session: Session, owner: Table, addition: Addition): Field[] {
  const { tenant } = session;
  const table = valuesTable(tenant, owner);
  const specs = addition.fields.map((field, at) => {
    const { name } = field;
    if (field.notNull) throw badRequest(`Custom field "${name}" cannot be NOT NULL`);
    if (tenant.parkedFields.has(parkingKey(table, name)))
      throw badRequest(`The name "${name}" is reserved by a removed field`);
    const isRepeated = addition.fields.findIndex((other) => other.name === name) < at;
    if (table.entity.fields.has(name) || isRepeated)
      throw badRequest(`Custom field "${name}" already exists`);
    return readFieldSpec(tenant, table.entity.name, field);
  });
  const setIds = setIdsFor(session, owner, addition);
  startLag(tenant, table);
  return specs.map((spec) => {
    const field = tenant.addField(table, spec);
    const { id, name } = field;
    tenant
      .table('Fields')
      .append([
        { id, name, createdAt: tenant.timestamp(), updatedAt: tenant.timestamp(), deletedAt: null },
      ]);
    insertRows(
      session,
      tenant.table('CustomFieldSetFields'),
      setIds.map((set) => ({ set: { id: set }, field: { id } })),
    );
    return field;
  });
}

/** Described: the column is renamed rather than dropped, and its name stays taken. */
export function parkField(tenant: Tenant, table: Table, name: string): void {
  const [field, column] = [table.field(name), `${name}_${tenant.now().getTime()}`];
  startLag(tenant, table);
  table.renameColumn(name, column);
  table.entity.fields.delete(name);
  tenant.parkedFields.set(parkingKey(table, name), { field, column });
}

export function restoreField(tenant: Tenant, table: Table, name: string): Field {
  const parked = tenant.parkedFields.get(parkingKey(table, name));
  if (!parked) throw badRequest(`There is no removed custom field "${name}"`);
  startLag(tenant, table);
  table.renameColumn(parked.column, name);
  table.patch(
    table.rows.filter((row) => row[name] === undefined),
    { [name]: emptyValue(parked.field) },
  );
  table.entity.fields.set(name, parked.field);
  tenant.parkedFields.delete(parkingKey(table, name));
  return parked.field;
}
