import { unlessRefused } from '../../base/errors.js';
import {
  idOf,
  objectOr,
  objectsIn,
  omitKeys,
  textAt,
  valueAt,
  type JsonObject,
} from '../../base/json.js';
import { htmlText } from '../../base/text/html-text.js';
import { clip } from '../../base/text/quote.js';
import { BLOCKS } from '../../platform/entity-names.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { isPlaceholder, type ChangedRow } from '../call/changed-row.js';
import { rowsById } from '../read/read-rows.js';
import { withOnlyDifferences } from './differences.js';

const MARKS = new Map([
  ['head1', '# '],
  ['head2', '## '],
  ['head3', '### '],
  ['bulletList', '- '],
  ['numberedList', '1. '],
  ['quote', '> '],
  ['divider', '---'],
]);

const ANCHOR_CHARS = 80;

/** What a block says, with a mark for its kind. */
export function blockText(block: JsonObject | undefined): string {
  const [type = '', properties] = [textAt(block, 'type'), objectOr(block?.properties)];
  const title = textAt(properties, 'title') ?? '';
  if (type === 'code') return title;
  const tick = properties.checked === true ? '[x] ' : '[ ] ';
  const cells = objectsIn(valueAt(properties, 'table', 'rows')).map((row) =>
    objectsIn(row.cells)
      .map((cell) => htmlText(textAt(cell, 'content') ?? ''))
      .join(' | '),
  );
  const links = Object.keys(properties).filter((key) => key.endsWith('url'));
  const lines = [htmlText(title), ...cells, ...links.map((key) => textAt(properties, key))];
  const mark = type === 'checkList' ? tick : (MARKS.get(type) ?? '');
  return mark + lines.filter(Boolean).join('\n') || `(${type})`;
}

const anchorOf = ({ place }: ChangedRow): number | undefined =>
  place && ('after' in place ? place.after : place.before);

/** The blocks of these rows and those that they are put by, whether stored, deleted or new. */
async function blocksFor(
  context: ReadContext,
  rows: ChangedRow[],
  all: ChangedRow[],
): Promise<Map<number | undefined, JsonObject | undefined>> {
  const ids = rows
    .flatMap((row) => [row.id, anchorOf(row), idOf(row.after?.parent)])
    .flatMap((id) => (id === undefined || isPlaceholder(id) ? [] : id));
  const query = { defaults: { type: true, properties: true } } as const;
  const live =
    (await unlessRefused(rowsById(context, BLOCKS, ids, query))) ?? new Map<number, Row>();
  const gone = ids.filter((id) => !live.has(id));
  const deleted = await unlessRefused(
    rowsById(context, BLOCKS, gone, { ...query, deletedScope: 'deleted' }),
  );
  const made = all.filter(({ action }) => action === 'create');
  return new Map<number | undefined, JsonObject | undefined>([
    ...live,
    ...(deleted ?? []),
    ...made.map(({ id, after }) => [id, after] as const),
  ]);
}

/** Turns the row of a block into its text and its place, with no HTML. */
export async function blockReader(
  context: ReadContext,
  rows: ChangedRow[],
  all: ChangedRow[],
): Promise<(row: ChangedRow) => ChangedRow> {
  const blocks = await blocksFor(context, rows, all);
  const anchor = (id: number | undefined): string | undefined =>
    id === undefined ? undefined : clip(blockText(blocks.get(id)), ANCHOR_CHARS);
  return (row) => {
    const { action, id, before, after, place } = row;
    const [old, text] = [before, after].map((side) => blockText({ ...blocks.get(id), ...side }));
    const where = {
      inside: anchor(idOf(after?.parent)),
      [place && 'before' in place ? 'above' : 'below']: anchor(anchorOf(row)),
    };
    const bare = { ...row, before: undefined, after: undefined, place: undefined };
    if (action === 'delete') return { ...bare, before: { text: old } };
    if (action !== 'update') return { ...bare, after: { text, ...where } };
    if (old !== text) return { ...bare, before: { text: old }, after: { text, ...where } };
    // What differs is not in the text: a colour, bold type, or only the place.
    const rest = withOnlyDifferences(row);
    return {
      ...bare,
      before: { text, ...omitKeys(rest.before ?? {}, ['parent']) },
      after: { text, ...omitKeys(rest.after ?? {}, ['parent']), ...where },
    };
  };
}
