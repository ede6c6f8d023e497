import type { Query, RecordReader, Row } from '../../../ports/records-api.js';
import { SURELY_UNCAPPED } from '../paging.js';
import { scanRows } from '../scan.js';

/** More ids of related records, or of the rows themselves, would not fit a request on a tenant that caps them. */
export const MOST_IDS = { related: 1000, own: 5000 };

/** The ids of the rows that the tenant finds and `keeps` takes, each once. */
export async function idsFound(
  records: RecordReader,
  entity: string,
  query: Omit<Query, 'order'>,
  keeps: (row: Row) => boolean = () => true,
): Promise<number[]> {
  const ids = new Set<number>();
  let read = 0;
  for await (const rows of scanRows({ records }, entity, query, { sideBySide: true })) {
    for (const row of rows) if (keeps(row)) ids.add(row.id);
    if ((read += rows.length) < SURELY_UNCAPPED) break;
  }
  return [...ids];
}
