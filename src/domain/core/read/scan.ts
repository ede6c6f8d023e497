import { hasCode } from '../../base/errors.js';
import { where } from '../../platform/filters.js';
import { withTieBreak } from '../../platform/order.js';
import type { Query, Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { PAGE_SIZE } from './paging.js';

const READS_AT_ONCE = 8;

/** More than the platform's own clients ask for, so a tenant may cut it short or refuse it. */
export const LARGE_PAGE = 10_000;

/** Where ids have gaps, ranges overlap by this much, so that few need a second request. */
const OVERLAP = 0.15;

export interface ScanOptions {
  /** Read several ranges of ids at once. It costs a few requests past the end. */
  sideBySide?: boolean;
  /** Ask for large pages, for as long as the tenant serves them. */
  largePages?: boolean;
}

type Reading = Pick<ReadContext, 'records'>;
type ReadAfter = (id: number) => Promise<Row[]>;

function pageReader(
  { records }: Reading,
  entity: string,
  query: Omit<Query, 'order'>,
  largePages: boolean,
): ReadAfter {
  let size = largePages ? LARGE_PAGE : PAGE_SIZE;
  return async function readAfter(id): Promise<Row[]> {
    const filters = [...(query.filters ?? []), where('id', '>', id)];
    const [page, limit] = [{ ...query, filters, order: withTieBreak() }, size];
    try {
      return await records.search(entity, page, { limit, offset: 0 });
    } catch (error) {
      const mayBeTooLarge = hasCode(
        error,
        'tenant_refused',
        'tenant_error',
        'bad_reply',
        'timeout',
      );
      if (limit === PAGE_SIZE || !mayBeTooLarge) throw error;
      size = PAGE_SIZE;
      return readAfter(id);
    }
  };
}

/** How many ids the next page will probably cover, judging by this one. */
function strideOf(rows: Row[]): number {
  const span = (rows.at(-1)?.id ?? 0) - (rows[0]?.id ?? 0) + 1;
  return Math.max(rows.length, Math.floor(span * (1 - OVERLAP)));
}

/**
 * Pages that were asked for before their turn, each from a guessed id on. A bad guess costs a
 * request and never a row, since a page is used only once all ids up to its start have been read.
 */
class ReadAhead {
  private readonly pages: { after: number; rows: Promise<Row[]> }[] = [];
  private stride = 0;

  constructor(private readonly readAfter: ReadAfter) {}

  /** A page that holds the row after `last`, if there is such a row. */
  async take(last: number): Promise<Row[]> {
    while ((this.pages[0]?.after ?? Infinity) <= last) {
      const rows = (await this.pages.shift()?.rows) ?? [];
      if ((rows.at(-1)?.id ?? Infinity) > last) return rows;
    }
    const [next] = this.pages;
    // Guesses made in a sparse stretch would keep a dense one to a page at a time.
    if (next && next.after > last + 2 * this.stride) await this.drop();
    return this.readAfter(last);
  }

  /** Waits for the pages too, so that no request outlives its scan. */
  async drop(): Promise<void> {
    await Promise.allSettled(this.pages.splice(0).map(({ rows }) => rows));
  }

  extend(last: number, stride: number): void {
    this.stride = stride;
    // A place stays free for the read that bridges a gap.
    const hasGap = (this.pages[0]?.after ?? last) > last;
    while (this.pages.length < READS_AT_ONCE - Number(hasGap)) {
      const after = Math.max(last, (this.pages.at(-1)?.after ?? -Infinity) + stride);
      const rows = this.readAfter(after);
      // A failure is thrown in its turn, and does not matter if that never comes.
      rows.catch(() => undefined);
      this.pages.push({ after, rows });
    }
  }
}

/** Every matching row, in the order of ids. Paging by id loses none to concurrent edits or to a cap on pages. */
export async function* scanRows(
  context: Reading,
  entity: string,
  query: Omit<Query, 'order'>,
  { sideBySide = false, largePages = false }: ScanOptions = {},
): AsyncGenerator<Row[]> {
  const ahead = new ReadAhead(pageReader(context, entity, query, largePages));
  try {
    for (let [last, previousSize] = [0, 0]; ;) {
      const page = await ahead.take(last);
      const rows = page.filter(({ id }) => id > last);
      if (rows.length === 0) return;
      last = rows.at(-1)?.id ?? last;
      // Two pages of one size are full ones, whatever the tenant's cap is.
      const isLong = page.length === previousSize && page.length < LARGE_PAGE;
      if (sideBySide && isLong) ahead.extend(last, strideOf(page));
      previousSize = page.length;
      yield rows;
    }
  } finally {
    await ahead.drop();
  }
}
