import { commonPairs, gapsAround } from '../../../base/align.js';
import { entriesOf, type JsonObject } from '../../../base/json.js';
import { titleHtml, type Draft } from '../blocks.js';
import { cellsOf, tableOf, type Table } from '../tables.js';
import { editHtml } from './edit-html.js';
import { htmlToInline } from './html-to-inline.js';
import { inlineToHtml } from './inline-to-html.js';
import { contentKey, viewOf, type Seen } from './match-blocks.js';

/** For each new item, the old one that it is or replaces. */
function sources(old: string[], next: string[]): (number | undefined)[] {
  const pairs = commonPairs(old, next);
  const found = new Map(pairs.map(([i, j]) => [j, i]));
  for (const [from, to] of gapsAround(pairs, old.length, next.length)) {
    from.slice(0, to.length).forEach((i, at) => found.set(to[at] ?? 0, i));
  }
  return next.map((_, j) => found.get(j));
}

function editCell(stored: string, seen: string, wanted: string): string {
  return editHtml(
    { stored, seen, wanted },
    (html) => `<p>${inlineToHtml(htmlToInline(html, true))}</p>` === wanted,
  );
}

function editTitle({ block, view }: Seen, draft: Draft): string {
  const wanted = titleHtml(draft);
  return editHtml(
    { stored: titleHtml(block), seen: titleHtml(view), wanted },
    (title) =>
      titleHtml(viewOf({ ...block, properties: { ...block.properties, title } })) === wanted,
  );
}

/** The wanted table, with the ids, widths and untouched cells of the stored one. */
function editTable(stored: Table, view: Table, wanted: Table): Table {
  const [seen, cells] = [cellsOf(view), cellsOf(wanted)];
  const columnSources = sources(seen[0] ?? [], cells[0] ?? []);
  const rowSources = sources(seen.map(String), cells.map(String));
  const columns = wanted.columns.map(
    (column, x) => stored.columns[columnSources[x] ?? -1] ?? column,
  );
  const rows = wanted.rows.map((fresh, y) => {
    const from = rowSources[y] ?? -1;
    const row = stored.rows[from] ?? fresh;
    const cellAt = (
      { id: columnId }: { id: string },
      x: number,
    ): Table['rows'][number]['cells'][number] => {
      const old = row.cells.find((cell) => cell.columnId === columnId);
      const content = cells[y]?.[x] ?? '';
      const shown = seen[from]?.[columnSources[x] ?? -1];
      if (!old || shown === undefined) return { ...old, columnId, content };
      return shown === content ? old : { ...old, content: editCell(old.content, shown, content) };
    };
    return { ...row, cells: columns.map(cellAt) };
  });
  return { ...stored, headerRow: wanted.headerRow, columns, rows };
}

/** The values that turn a stored block into its draft. What the draft leaves as read is not touched. */
export function editOf({ block, view }: Seen, draft: Draft): JsonObject | undefined {
  if (contentKey(view) === contentKey(draft)) return undefined;
  const changed = entriesOf(draft.properties).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(view.properties[key]),
  );
  const properties = { ...block.properties, ...Object.fromEntries(changed) };
  if (block.type !== 'code' && titleHtml(view) !== titleHtml(draft))
    properties.title = editTitle({ block, view }, draft);
  const [stored, seen, wanted] = [block, view, draft].map(tableOf);
  if (stored && seen && wanted) properties.table = editTable(stored, seen, wanted);
  return { ...(view.type !== draft.type && { type: draft.type }), properties };
}
