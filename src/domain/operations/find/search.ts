import * as z from 'zod';
import { idOf, valueAt, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { toLine } from '../../base/text/html-text.js';
import { holdsEveryWord, wordsOf } from '../../base/text/names.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { holdsWord } from '../../core/read/like-patterns.js';
import { linkTo } from '../../core/read/links.js';
import { readRows, type RowQuery } from '../../core/read/read-rows.js';
import { textsOf, titleOf, titleProjection } from '../../core/read/titles.js';
import { isHtmlText } from '../../platform/field-kinds.js';
import { pagePassages, type Passage } from '../docs/passages.js';
import { attachedIn, FILE_NAME } from '../files/file-fields.js';
import {
  commentsOn,
  fromThreads,
  kindOf,
  MOST_ENTITIES,
  readSources,
  refOf,
  usualEntities,
  visibleToKey,
} from './sources.js';

const KINDS = ['task', 'comment', 'page', 'record', 'file'] as const;
/** The tenant does not rank, so this many of its newest matches are ranked here. */
const CANDIDATES = 50;

/** Each costs a request to every source. */
const MOST_WORDS_ALONE = 3;

type Hit = {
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

async function recordHits(context: ReadContext, entity: string, text: string): Promise<Hit[]> {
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
  return rows.map((row) => {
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

async function commentHits(context: ReadContext, entity: string, query: string): Promise<Hit[]> {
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

async function fileHits(context: ReadContext, text: string): Promise<Hit[]> {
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
function pageFinder(context: ReadContext, query: string): (text: string) => Promise<Hit[]> {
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

type Finder = [source: string, find: (text: string) => Promise<Hit[]>];

/** The tenant wants every word, and people add one that the text lacks: "Safari bug". */
async function findAll(context: ReadContext, finders: Finder[], query: string): Promise<Hit[]> {
  const find = (text: string): Promise<Hit[]> =>
    readSources(
      context,
      finders.map(([source, hitsFor]) => [source, () => hitsFor(text)]),
    );
  const whole = await find(query);
  const words = [...new Set(wordsOf(query))].sort((a, b) => b.length - a.length);
  if (whole.length > 0 || words.length < 2) return whole;
  const some = (await Promise.all(words.slice(0, MOST_WORDS_ALONE).map(find))).flat();
  if (some.length > 0)
    context.note(forAgent('interpreted', 'Nothing holds every word. These hold some of them.'));
  return [...new Map(some.map((hit) => [JSON.stringify(hit), hit])).values()];
}

export const search = defineOperation({
  name: 'search',
  summary: 'Search tasks, pages, records, comments and file names at once. fetch reads a result.',
  keywords: 'everything everywhere anywhere global mentioned скрізь всюди все згадується',
  toolset: 'find',
  effect: 'read',
  example: { query: 'laptop' },
  input: {
    query: shortText.describe('A few words'),
    kinds: z.array(z.enum(KINDS)).min(1).optional(),
    entity_names: z
      .array(entityName)
      .min(1)
      .max(MOST_ENTITIES)
      .optional()
      .describe('Whose records to search'),
    limit: z.int().min(1).max(50).default(10),
  },
  async run({ query, kinds, entity_names, limit }, context) {
    const wanted: readonly string[] = kinds ?? (entity_names ? [] : KINDS);
    const among = (...some: string[]): boolean => some.some((kind) => wanted.includes(kind));
    const records =
      entity_names ?? (among('record', 'comment') ? await usualEntities(context) : []);
    const entities = await visibleToKey(context, [
      ...new Set([
        ...(among('task') ? ['Tasks'] : []),
        ...(among('page') ? ['Pages'] : []),
        ...(entity_names || among('record') ? records : []),
      ]),
    ]);
    const sources = entities.map((entity): Finder => [
      entity,
      entity === 'Pages' ? pageFinder(context, query) : (text) => recordHits(context, entity, text),
    ]);
    if (among('file')) sources.push(['files', (text) => fileHits(context, text)]);
    if (among('comment') || !kinds) {
      const threads = await visibleToKey(context, [
        ...new Set([...(among('comment') ? ['Tasks'] : []), ...records]),
      ]);
      sources.push([
        'comments',
        (text) =>
          fromThreads(
            context,
            threads,
            (entity) => commentHits(context, entity, text),
            entities.length > 0,
          ),
      ]);
    }
    const [found, { rank, snippet }] = await Promise.all([
      findAll(context, sources, query),
      import('../../base/text/ranking.js'),
    ]);
    // The tenant also matches inside words, so what it found stays even where the ranking sees nothing.
    const hits = [...new Set([...rank(query, found), ...found])].sort(
      (a, b) => Number(a.archived ?? 0) - Number(b.archived ?? 0),
    );
    if (hits.length === 0 && sources.length > 0)
      context.note(
        forAgent(
          'empty',
          `Nothing in ${sources.map(([name]) => name).join(', ')} matches. Try other words, or entity_names for other entities.`,
        ),
      );
    if (hits.length > limit)
      context.note(
        forAgent('more_rows', `${hits.length - limit} weaker matches remain: raise limit.`),
      );
    return {
      results: hits.slice(0, limit).map(({ entity, id, kind, title, text, doc, archived }) => ({
        id: refOf(entity, id),
        title,
        url: linkTo(context, entity, id),
        kind,
        doc,
        ...(archived && { archived }),
        snippet: snippet(query, text),
      })),
    };
  },
});
