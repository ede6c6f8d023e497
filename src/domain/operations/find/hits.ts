import { idOf, valueAt, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { holdsEveryWord } from '../../base/text/names.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { searchByName } from '../../core/read/find-by-name.js';
import { holdsWord } from '../../core/read/like-patterns.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { textsOf, titleFieldOf, titleOf, titleProjection } from '../../core/read/titles.js';
import { isHtmlText } from '../../platform/field-kinds.js';
import { pagePassages, type Passage } from '../docs/passages.js';
import { attachedIn, FILE_NAME } from '../files/file-fields.js';
import { commentsOn, kindOf, refOf } from './sources.js';

export const KINDS = ['task', 'comment', 'page', 'record', 'file'] as const;
/** The tenant does not rank, so this many of its newest matches are ranked here. */
const CANDIDATES = 50;

export type Hit = {
  entity: string;
  id: number;
  kind: (typeof KINDS)[number];
  title: string;
  text: string;
  doc?: Json | undefined;
  archived?: true | undefined;
};

function noteIfCut(context: ReadContext, what: string, found: unknown[]): void {
  if (found.length > CANDIDATES)
    context.note(
      forAgent('left_out', `Only the newest matches in ${what} were ranked: add a word.`),
    );
}

export async function recordHits(
  context: ReadContext,
  entity: string,
  text: string,
): Promise<Hit[]> {
  const schema = await context.schemas.of(entity);
  const fields = schema.fields.filter(
    ({ name, type, isEncrypted }) =>
      ['text', 'multi-language'].includes(type) &&
      !isEncrypted &&
      !['shortUID', 'externalId', 'plainDescription'].includes(name),
  );
  const defaults = {
    ...titleProjection(schema),
    ...Object.fromEntries(fields.map(({ name }) => [name, true as const])),
  };
  const rows = await readRows(
    context,
    entity,
    { text, defaults, order: [{ field: 'id', order: 'desc' }] },
    { limit: CANDIDATES + 1, offset: 0 },
  );
  noteIfCut(context, entity, rows);
  // A record that is called so is the best match, however old it is.
  const nameField = fields.find(({ name }) => name === titleFieldOf(schema))?.name;
  const titled =
    rows.length > CANDIDATES && nameField !== undefined
      ? (await searchByName(context, { entity, nameField }, text)).rows
      : [];
  const older = titled.filter(({ id }) => !rows.some((row) => row.id === id));
  return [...rows, ...older].map((row) => {
    const title = titleOf(row, schema, context.language) ?? refOf(entity, row.id);
    const texts = fields.flatMap((field) =>
      textsOf(row[field.name]).map((one) => (isHtmlText(field) ? toLine(one) : one)),
    );
    return {
      entity,
      id: row.id,
      kind: kindOf(entity),
      title,
      text: texts.filter((one) => one && one !== title).join(' · '),
    };
  });
}

export async function commentHits(
  context: ReadContext,
  entity: string,
  query: string,
): Promise<Hit[]> {
  const comments = await commentsOn(context, entity, { text: query }, CANDIDATES + 1);
  noteIfCut(context, `comments on ${entity}`, comments);
  return comments.map(({ owner, title, text }) => ({
    entity,
    id: owner,
    kind: 'comment',
    title,
    text,
  }));
}

export async function fileHits(context: ReadContext, text: string): Promise<Hit[]> {
  const filters = text
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => holdsWord('fileName', word));
  const query: RowQuery = { filters, defaults: FILE_NAME, order: [{ field: 'id', order: 'desc' }] };
  const rows = await readRows(context, 'Files', query, { limit: CANDIDATES + 1, offset: 0 });
  noteIfCut(context, 'file names', rows);
  return attachedIn(rows).map(({ id, fileName }) => ({
    entity: 'Files',
    id,
    kind: 'file',
    title: fileName,
    text: '',
  }));
}

/** The pages are read once for the whole query, and then asked for it or for one of its words. */
export function pageFinder(context: ReadContext, query: string): (text: string) => Promise<Hit[]> {
  let passages: Promise<Passage[]> | undefined;
  return async (text) => {
    const { rank } = await import('../../base/text/ranking.js');
    const pages = await (passages ??= pagePassages(context, query));
    // A doc has no text of its own, so its title finds its first page.
    const docs = pages.filter(({ doc }) =>
      holdsEveryWord(textsOf(valueAt(doc, 'title')).join(' '), text),
    );
    const found = [
      ...new Set([
        ...rank(text, pages),
        ...docs.filter(
          ({ doc }, at) => docs.findIndex((one) => idOf(one.doc) === idOf(doc)) === at,
        ),
      ]),
    ];
    return found.map((page) => ({ ...page, entity: 'Pages', id: Number(page.id), kind: 'page' }));
  };
}
