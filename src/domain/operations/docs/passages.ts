import { idOf, isJsonObject, omitKeys, valueAt, type Json } from '../../base/json.js';
import type { FileContext, ReadContext } from '../../core/call/call-context.js';
import { scanRows } from '../../core/read/read-rows.js';
import { inLanguage, textsOf } from '../../core/read/titles.js';
import { withoutLiveMarks } from '../../core/trimming/live-relations.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { mergeProjections } from '../../platform/projection.js';
import type { Shelf } from '../../ports/bookshelf.js';
import type { Row } from '../../ports/records-api.js';
import { plainTextOf } from './block-text.js';
import { blockShape } from './blocks.js';
import { ARCHIVING, isArchived } from './doc-shapes.js';

/** Past this much text, only the blocks that match are kept, so that memory does not follow the tenant's size. */
const MOST_CHARS = 10_000_000;
const IN_FEW_REQUESTS = { largePages: true, sideBySide: true };

/** One thing that a search can find: a page, or a section of a file. */
export type Passage = {
  scope: 'pages' | Shelf;
  id: number | string;
  title: string;
  doc?: Json | undefined;
  archived?: true;
  text: string;
};

async function livePages(context: ReadContext): Promise<Row[]> {
  const fields = mergeProjections(
    { title: true, description: true, doc: { id: true, title: true } },
    ARCHIVING,
  );
  const query = { fields, includeDeletedRelations: true };
  const pages: Row[] = [];
  for await (const rows of scanRows(context, 'Pages', query, IN_FEW_REQUESTS))
    for (const row of rows)
      if (valueAt(row.doc, 'deletedAt') == null) pages.push(withoutLiveMarks(row, fields));
  return pages;
}

async function linesByPage(context: ReadContext, query: string): Promise<Map<number, string[]>> {
  const { rank } = await import('../../base/text/ranking.js');
  const fields = { type: true, properties: true, page: { id: true } } as const;
  const lines = new Map<number, string[]>();
  let [done, chars] = [0, 0];
  for await (const rows of scanRows(context, BLOCKS, { fields }, IN_FEW_REQUESTS)) {
    const blocks = rows.map((row) => ({
      page: idOf(row.page) ?? 0,
      title: '',
      text: plainTextOf(blockShape.parse(row)),
    }));
    for (const { page, text } of chars > MOST_CHARS ? rank(query, blocks) : blocks) {
      const ofPage = lines.get(page) ?? [];
      ofPage.push(text);
      lines.set(page, ofPage);
      chars += text.length;
    }
    context.progress({ done: (done += rows.length), message: 'Reading pages' });
  }
  return lines;
}

/** The tenant's full-text search does not rank, and is not known to see into blocks, so they are read. */
export async function pagePassages(context: ReadContext, query: string): Promise<Passage[]> {
  const pages = await livePages(context);
  const lines = await linesByPage(context, query);
  return pages.map(({ title, description, ...page }) => ({
    scope: 'pages',
    id: page.id,
    title: inLanguage(title, context.language) ?? '',
    doc: isJsonObject(page.doc) ? omitKeys(page.doc, ['isArchived']) : page.doc,
    ...(isArchived(page) && { archived: true }),
    text: [...textsOf(description), ...(lines.get(page.id) ?? [])].join('\n'),
  }));
}

export async function shelfPassages(
  { bookshelf }: FileContext,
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
