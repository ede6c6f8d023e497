import { badRequest } from '../refusal.js';
import { isObject } from '../scalars.js';
import type { Row, Table, Values } from '../store/table.js';
import { emptyValue } from '../store/table.js';
import type { Session, Tenant } from '../store/tenant.js';
import { readValues } from '../write/read-values.js';
import { offeredIn, setsFor, valuesTable } from './sets.js';

export interface Unwrapped {
  values: Values;
  /** Writes the custom values, once their record is stored. */
  storeFor: (row: Row) => void;
}

/** Described: `required` counts only when values are written; `readOnly` and `defaultValue` never do. */
function assertOffered(
  tenant: Tenant,
  owner: Table,
  record: Values,
  written: Values,
  stored: Row | undefined,
): void {
  const offered = offeredIn(tenant, owner, setsFor(tenant, owner, record));
  const stranger = Object.keys(written).find(
    (name) => !offered.some(({ field }) => field.name === name),
  );
  if (stranger !== undefined)
    throw badRequest(`Custom field "${stranger}" is not available in this record's context`);
  const missing = offered.find(
    ({ field, link }) => link.required && { ...stored, ...written }[field.name] == null,
  );
  if (missing) throw badRequest(`Custom field "${missing.field.name}" is required`);
}

/** Reads a written row, with its `customFields` checked and set apart. */
export function unwrap(
  { tenant }: Session,
  owner: Table,
  written: Values,
  existing?: Row,
): Unwrapped {
  if (!owner.entity.fields.get('customFields')?.isEnvelope || written.customFields === undefined) {
    return { values: readValues(tenant, owner, written), storeFor: () => undefined };
  }
  const { customFields, ...own } = written;
  if (!isObject(customFields)) throw badRequest('customFields must be an object');
  const table = valuesTable(tenant, owner);
  const [values, custom] = [
    readValues(tenant, owner, own),
    readValues(tenant, table, customFields),
  ];
  // Described: a deleted values row is not reused, so a write after a bare restore makes a second.
  const stored = table.getLive(existing?.customFields);
  assertOffered(tenant, owner, { ...existing, ...values }, custom, stored);
  function storeFor(row: Row): void {
    const updatedAt = tenant.timestamp();
    const blank = Object.fromEntries(
      table.storedFields.map((field) => [field.name, emptyValue(field)]),
    );
    const target = stored ?? { ...blank, id: table.nextId, createdAt: updatedAt, owner: row.id };
    if (!stored) table.append([target]);
    table.patch([target], { ...custom, updatedAt });
    owner.patch([row], { customFields: target.id });
  }
  return { values, storeFor };
}

/** Described: deleting a record deletes its values row, and restoring it does not bring that back. */
export function deleteValuesOf(tenant: Tenant, { entity }: Table, rows: Row[]): void {
  if (!entity.fields.get('customFields')?.isEnvelope) return;
  const table = tenant.table(`${entity.name}CustomFields`);
  table.patch(
    rows.flatMap((row) => table.getLive(row.customFields) ?? []),
    { deletedAt: tenant.timestamp() },
  );
}
