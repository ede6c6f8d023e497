import { SuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import type { Query, RecordReader, Row, Window } from '../../ports/records-api.js';
import { pageOf, type Page } from '../call/answer.js';
import type { ReadContext } from '../call/call-context.js';

/** The largest page that the platform's own clients ask for. Its true limit is unknown. */
export const PAGE_SIZE = 300;

/** Assumed: a tenant may cap pages silently, but not below this, so a shorter page is the last. */
export const SURELY_UNCAPPED = 10;

/** A list that a tenant hands out a page at a time. */
export interface Pager<Item> {
  page(window: Window): Promise<Item[]>;
  keyOf(item: Item): unknown;
  /** Whether the list ends with these. It is asked only once pages have begun to repeat. */
  endsWith(items: Item[]): Promise<boolean>;
}

export function pagesRepeat(count: number): SuppaError {
  return new SuppaError(
    'bad_reply',
    `After ${count} rows the tenant sent only rows that it had sent before, although more match.`,
    'Call again, or narrow the filter. `suppa verify-tenant` shows whether the tenant ignores offset.',
  );
}

/** Fills a window from as many of the tenant's pages as it takes, with no item twice. */
export async function fillWindow<Item>(
  pager: Pager<Item>,
  { limit, offset }: Window,
): Promise<Item[]> {
  const items = new Map<unknown, Item>();
  for (let next = offset; items.size < limit;) {
    const [asked, known] = [Math.min(limit - items.size, PAGE_SIZE), items.size];
    const page = await pager.page({ limit: asked, offset: next });
    for (const item of page) items.set(pager.keyOf(item), item);
    next += page.length;
    if (page.length > 0 && items.size === known) {
      if (await pager.endsWith([...items.values()])) break;
      throw pagesRepeat(known);
    }
    // Whoever wants every row pays one more request to be sure of the end.
    const endsBelow = limit === Infinity ? 1 : Math.min(asked, SURELY_UNCAPPED);
    if (page.length < endsBelow) break;
  }
  return [...items.values()].slice(0, limit);
}

/** The rows of a query that fall in the window. Its order must leave no ties. */
export function searchWindow(
  reader: Pick<RecordReader, 'search' | 'count'>,
  entity: string,
  query: Query,
  window: Window,
): Promise<Row[]> {
  const pager: Pager<Row> = {
    page: (part) => reader.search(entity, query, part),
    keyOf: ({ id }) => id,
    endsWith: async (rows) => window.offset + rows.length >= (await reader.count(entity, query)),
  };
  return query.arranged ? pager.page(window) : fillWindow(pager, window);
}

/** One answer's worth of a list. It asks for a row more than it gives, to know if any remain. */
export async function readPage<Item extends Json>(
  { limits, note }: ReadContext,
  { limit, offset }: Window,
  read: (window: Window) => Promise<Item[]>,
): Promise<Page<Item>> {
  const wanted = limits.all ? Infinity : limit;
  const allowed = Math.min(wanted, limits.maxRecords ?? Infinity);
  const items = await read({ limit: allowed + 1, offset });
  const more = items.length > allowed;
  if (more && allowed < wanted)
    note(forAgent('hint', `SUPPA_MAX_RECORDS allows ${allowed} rows in one answer.`));
  return pageOf(items.slice(0, allowed), offset, more);
}

/** The same for a list that is already in memory. */
export function slicePage<Item extends Json>(
  context: ReadContext,
  window: Window,
  items: Item[],
): Promise<Page<Item>> {
  if (items.length > 0 && window.offset >= items.length) {
    context.note(
      forAgent(
        'empty',
        `offset ${window.offset} is past the end: the list has ${items.length} rows.`,
      ),
    );
  }
  return readPage(context, window, async ({ limit, offset }) =>
    items.slice(offset, offset + limit),
  );
}
