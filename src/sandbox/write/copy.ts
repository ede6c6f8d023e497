import type { Field } from '../schema/model.js';
import { isFile } from '../schema/model.js';
import type { Row, Table, Values } from '../store/table.js';
import type { Session } from '../store/tenant.js';
import { storeRows } from './save.js';
import { livePartsOf } from './tabular-parts.js';

export interface CopyOptions {
  copyFiles: boolean;
  copyRelations: boolean;
}

function isCopied(field: Field, { copyFiles, copyRelations }: CopyOptions): boolean {
  if (field.generated || field.isEnvelope || field.unique || field.name === 'createdBy')
    return false;
  if (isFile(field)) return copyFiles;
  return field.type === 'many-to-many' ? copyRelations : true;
}

function copiedValues(table: Table, row: Row, options: CopyOptions): Values {
  const fields = table.storedFields.filter((field) => isCopied(field, options));
  return Object.fromEntries(fields.map(({ name }) => [name, row[name]]));
}

function copyTabularParts(
  session: Session,
  table: Table,
  from: Row,
  to: Row,
  options: CopyOptions,
): void {
  for (const { part, inverse, rows } of livePartsOf(session.tenant, table, [from])) {
    storeRows(
      session,
      part,
      rows.map((row) => ({ ...copiedValues(part, row, options), [inverse]: to.id })),
    );
  }
}

/** Assumed throughout: only the route itself is described. */
export function copyRow(session: Session, table: Table, row: Row, options: CopyOptions): Row {
  const [copy = row] = storeRows(session, table, [copiedValues(table, row, options)]);
  if (options.copyRelations) copyTabularParts(session, table, row, copy, options);
  return copy;
}
