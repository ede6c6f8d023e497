import { inBatches } from '../../base/batches.js';
import { idOf, valueAt, type Json } from '../../base/json.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { readRows, scanRows } from '../../core/read/read-rows.js';
import { inLanguage, textsOf } from '../../core/read/titles.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import { readOrder } from '../../platform/order.js';
import type { Shelf } from '../../ports/bookshelf.js';
import type { Row } from '../../ports/records-api.js';
import { plainTextOf } from './block-text.js';
import { blockShape } from './blocks.js';

const MOST_BLOCKS = 50_000;
const PAGES_AT_ONCE = 25;
const BATCHES_AT_ONCE = 8;

/** One thing that a search can find: a page, or a section of a file. */
export type Passage = {
  scope: 'pages' | Shelf;
  id: number | string;
  title: string;
  doc?: Json | undefined;
  text: string;
};

async function textsByPage(
  context: CallContext,
  pages: Row[],
  texts: Map<number, string[]>,
): Promise<void> {
  const filters = [
    where(
      'page.id',
      'in',
      pages.map(({ id }) => id),
    ),
  ];
  const fields = { type: true, properties: true, page: { id: true } } as const;
  for await (const rows of scanRows(context, BLOCKS, { filters, fields })) {
    for (const row of rows)
      texts.get(idOf(row.page) ?? 0)?.push(plainTextOf(blockShape.parse(row)));
  }
}

/** The tenant's full-text search does not rank, and is not known to see into blocks, so they are read. */
export async function pagePassages(context: CallContext): Promise<Passage[]> {
  const defaults = { title: true, description: true, doc: { id: true, title: true } } as const;
  const query = { defaults, order: readOrder('updatedAt:desc'), includeDeletedRelations: true };
  const all = await readRows(context, 'Pages', query, { limit: Infinity, offset: 0 });
  const pages = all.filter(({ doc }) => valueAt(doc, 'deletedAt') == null);
  const texts = new Map(pages.map((page) => [page.id, textsOf(page.description)]));
  let read = 0;
  for (const wave of inBatches(pages, PAGES_AT_ONCE * BATCHES_AT_ONCE)) {
    if ([...texts.values()].reduce((sum, lines) => sum + lines.length, 0) > MOST_BLOCKS) {
      context.note(
        `The text of the ${read} latest pages was searched, and only the titles of the rest.`,
      );
      break;
    }
    await Promise.all(
      inBatches(wave, PAGES_AT_ONCE).map((batch) => textsByPage(context, batch, texts)),
    );
    context.progress({
      done: (read += wave.length),
      total: pages.length,
      message: 'Reading pages',
    });
  }
  return pages.map(({ id, title, doc }) => ({
    scope: 'pages',
    id,
    title: inLanguage(title, context.language) ?? '',
    doc,
    text: texts.get(id)?.join('\n') ?? '',
  }));
}

export async function shelfPassages(
  { bookshelf }: CallContext,
  scope: Shelf,
): Promise<Passage[] | undefined> {
  const [files, { headingOffsets }] = await Promise.all([
    bookshelf.read(scope),
    import('./markdown/heading-offsets.js'),
  ]);
  return files?.flatMap(({ path, text }) => {
    const starts = [...new Set([0, ...headingOffsets(text)])];
    return starts.map((start, at) => {
      const section = text.slice(start, starts[at + 1]);
      return {
        scope,
        id: path,
        title: /^#+ +(.*)/.exec(section)?.[1]?.trim() ?? path,
        text: section,
      };
    });
  });
}
