import { deleteValuesOf } from '../custom-fields/envelope.js';
import { badRequest } from '../refusal.js';
import type { Row, Table } from '../store/table.js';
import { idsIn } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';
import { livePartsOf } from './tabular-parts.js';

const livePagesOf = (tenant: Tenant, docId: number): Row[] =>
  tenant
    .table('Pages')
    .referringTo('doc', docId)
    .filter(({ deletedAt }) => deletedAt === null);

/** Documented for one page. Assumed: that several cannot empty a doc together either. */
function assertPageRemains(tenant: Tenant, pages: Row[]): void {
  const emptied = idsIn(pages.map(({ doc }) => doc)).some((docId) =>
    livePagesOf(tenant, docId).every((page) => pages.includes(page)),
  );
  if (emptied) throw badRequest('The last page of a document cannot be deleted');
}

/** A soft delete, with what the platform deletes along with it. */
export function removeRows(tenant: Tenant, table: Table, rows: Row[]): void {
  const { name } = table.entity;
  if (name === 'Pages') assertPageRemains(tenant, rows);
  const deleted = { deletedAt: tenant.timestamp(), updatedAt: tenant.timestamp() };
  table.patch(rows, deleted);
  deleteValuesOf(tenant, table, rows);
  if (tenant.speaks('parts-deleted-along'))
    for (const owned of livePartsOf(tenant, table, rows))
      removeRows(tenant, owned.part, owned.rows);
  if (name === 'Docs' && tenant.speaks('doc-takes-pages'))
    tenant.table('Pages').patch(
      rows.flatMap(({ id }) => livePagesOf(tenant, id)),
      deleted,
    );
}
