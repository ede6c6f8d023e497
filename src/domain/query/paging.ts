import type { Json } from '../json.js';
import { pageOf, type Page } from '../operation/answer.js';
import type { CallContext } from '../operation/call-context.js';
import type { Window } from '../ports/records-api.js';

/** The largest page that the platform's own clients ask for. Its true limit is unknown. */
export const PAGE_SIZE = 300;

/** Tenants cap pages silently, but hardly below this, so a page this short is the last. */
export const SURELY_UNCAPPED = 50;

/** Fills a window from as many of the tenant's pages as it takes. */
export async function fillWindow<Item>(
  fetchPage: (window: Window) => Promise<Item[]>,
  { limit, offset }: Window,
): Promise<Item[]> {
  const items: Item[] = [];
  while (items.length < limit) {
    const asked = Math.min(limit - items.length, PAGE_SIZE);
    const page = await fetchPage({ limit: asked, offset: offset + items.length });
    items.push(...page);
    // Whoever wants every row pays one more request to be sure of the end.
    const endsBelow = limit === Infinity ? 1 : Math.min(asked, SURELY_UNCAPPED);
    if (page.length < endsBelow) break;
  }
  return items;
}

/** One answer's worth of a list. It asks for a row more than it gives, to know if any remain. */
export async function readPage<Item extends Json>(
  { limits, note }: CallContext,
  { limit, offset }: Window,
  read: (window: Window) => Promise<Item[]>,
): Promise<Page<Item>> {
  const wanted = limits.all ? Infinity : limit;
  const allowed = Math.min(wanted, limits.maxRecords ?? Infinity);
  const items = await read({ limit: allowed + 1, offset });
  const more = items.length > allowed;
  if (more && allowed < wanted) note(`SUPPA_MAX_RECORDS allows ${allowed} rows in one answer.`);
  return pageOf(items.slice(0, allowed), offset, more);
}

/** The same for a list that is already in memory. */
export function slicePage<Item extends Json>(
  context: CallContext,
  window: Window,
  items: Item[],
): Promise<Page<Item>> {
  if (items.length > 0 && window.offset >= items.length) {
    context.note(`offset ${window.offset} is past the end: the list has ${items.length} rows.`);
  }
  return readPage(context, window, async ({ limit, offset }) =>
    items.slice(offset, offset + limit),
  );
}
