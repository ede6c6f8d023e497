import * as z from 'zod';
import { idsIn } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { wordsOf } from '../../base/text/names.js';
import { entityName, shortText } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { linkTo } from '../../core/read/links.js';
import { holdersOf } from './file-holders.js';
import { commentHits, fileHits, KINDS, pageFinder, recordHits, type Hit } from './hits.js';
import {
  fromThreads,
  MOST_ENTITIES,
  readSources,
  refOf,
  usualEntities,
  visibleToKey,
} from './sources.js';

/** Each costs a request to every source. */
const MOST_WORDS_ALONE = 3;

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
    const best = hits.slice(0, limit);
    const holders = await holdersOf(
      context,
      idsIn(best.filter(({ kind }) => kind === 'file')),
      entity_names,
    );
    return {
      results: best.map(({ entity, id, kind, title, text, doc, archived }) => ({
        id: refOf(entity, id),
        title,
        url: linkTo(context, entity, id),
        kind,
        doc,
        attached_to: kind === 'file' ? holders.get(id) : undefined,
        ...(archived && { archived }),
        snippet: snippet(query, text),
      })),
    };
  },
});
