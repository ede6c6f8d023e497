import type { Json } from '../../base/json.js';
import type { Listing } from '../../ports/listing.js';
import type { Window } from '../../ports/records-api.js';
import { pageOf, type Page } from '../call/answer.js';
import type { ReadContext } from '../call/call-context.js';
import { getRow, listRows, readRows, type RowQuery } from './read-rows.js';

const queryOf = ({ filters, fields, order }: Listing<unknown>): RowQuery => ({
  filters,
  order,
  defaults: fields,
});

/** Every item, unless `query` has a limit. */
export async function readListing<Item>(
  context: ReadContext,
  listing: Listing<Item>,
  { limit = Infinity, supporting }: { limit?: number; supporting?: boolean } = {},
): Promise<Item[]> {
  const query = { ...queryOf(listing), supporting };
  return (await readRows(context, listing.entity, query, { limit, offset: 0 })).map(listing.decode);
}

export async function listingPage<Item extends Json>(
  context: ReadContext,
  listing: Listing<Item>,
  { search, ...window }: Window & { search?: string | undefined },
): Promise<Page<Item>> {
  const page = await listRows(
    context,
    listing.entity,
    { ...queryOf(listing), text: search },
    window,
  );
  return pageOf(page.rows.map(listing.decode), page.offset, page.more);
}

export async function listedItem<Item>(
  context: ReadContext,
  { entity, fields, decode }: Listing<Item>,
  id: number,
): Promise<Item> {
  return decode(await getRow(context, entity, id, { defaults: fields }));
}
