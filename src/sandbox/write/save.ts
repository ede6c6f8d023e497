import { unwrap } from '../custom-fields/envelope.js';
import type { Row, Table, Values } from '../store/table.js';
import { emptyValue } from '../store/table.js';
import type { Session } from '../store/tenant.js';
import { assertConstraints } from './constraints.js';
import { applyRules } from './entity-rules.js';
import { splitOwnedRows } from './owned-rows.js';

function blankRow({ tenant, userId }: Session, table: Table): Values {
  const blank = Object.fromEntries(
    table.storedFields.map((field) => [field.name, emptyValue(field)]),
  );
  const now = tenant.timestamp();
  const hasCreator = table.entity.fields.get('createdBy')?.initiator === 'system';
  return Object.assign(
    blank,
    { createdAt: now, updatedAt: now },
    hasCreator && { createdBy: userId },
  );
}

/** Takes values in stored form, and stores all of the rows or none. */
export function storeRows(session: Session, table: Table, rows: Values[]): Row[] {
  const blank = blankRow(session, table);
  const serials = table.storedFields.filter(({ type }) => type === 'serial');
  const writes = rows.map((values, index) => {
    const id = table.nextId + index;
    const { stored, relink } = splitOwnedRows(session.tenant, table, id, values);
    const counted = Object.fromEntries(serials.map(({ name }) => [name, id]));
    return { draft: applyRules(session, table, { ...blank, ...stored, ...counted, id }), relink };
  });
  const drafts = writes.map(({ draft }) => draft);
  assertConstraints(table, drafts);
  table.append(drafts);
  for (const { relink } of writes) relink();
  return drafts;
}

export function insertRows(session: Session, table: Table, written: Values[]): Row[] {
  const unwrapped = written.map((row) => unwrap(session, table, row));
  const rows = storeRows(
    session,
    table,
    unwrapped.map(({ values }) => values),
  );
  rows.forEach((row, at) => unwrapped[at]?.storeFor(row));
  return rows;
}

/** Undefined when no live row has that id. */
export function updateRow(
  session: Session,
  table: Table,
  id: number,
  written: Values,
): Row | undefined {
  const { tenant } = session;
  // A client may send a row back with its own id in it.
  const { id: writtenId, ...withoutId } = written;
  const row = table.getLive(id);
  if (!row) return undefined;
  const { values, storeFor } = unwrap(
    session,
    table,
    Number(writtenId) === id ? withoutId : written,
    row,
  );
  const { stored, relink } = splitOwnedRows(tenant, table, id, values);
  const draft = applyRules(session, table, { ...row, ...stored, updatedAt: tenant.timestamp() });
  assertConstraints(table, [draft]);
  table.patch([row], draft);
  relink();
  storeFor(row);
  return row;
}
