import { unlessRefused } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { wordsOf } from '../../base/text/names.js';
import { unlikeness } from '../../base/text/nearest.js';
import { listSome, quote } from '../../base/text/quote.js';
import { pageOf } from '../../core/call/answer.js';
import { paging, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import { compactSummary, namesOf } from './list-entities.js';

/** Lets through a typo or two, and a Ukrainian word in another grammatical case. */
const MOST_UNLIKE = 0.45;
const PARTIAL_PENALTY = 0.1;

function score(query: string, entity: EntitySummary): number {
  const names = namesOf(entity);
  const parts = names.flatMap((name) => wordsOf(name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')));
  const byWord = wordsOf(query).flatMap((word) => parts.map((part) => unlikeness(word, part)));
  const whole = Math.min(...names.map((name) => unlikeness(query, name)));
  return Math.min(whole, Math.min(...byWord) + PARTIAL_PENALTY + whole / 100);
}

function rank(query: string, entities: EntitySummary[]): EntitySummary[] {
  return entities
    .map((entity) => ({ entity, score: score(query, entity) }))
    .filter((match) => match.score <= MOST_UNLIKE)
    .sort((a, b) => a.score - b.score)
    .map((match) => match.entity);
}

/** People say "клієнти" for Companies, which only a reader can tell from the names. */
function noneLike(query: string, entities: EntitySummary[]): string {
  const own = entities.filter((entity) => entity.isClientEntity && !entity.isTabularPart);
  const names =
    own.length > 0
      ? ` The company's own are ${listSome(
          own.map(({ name }) => name),
          30,
        )}.`
      : '';
  return `Nothing is like ${quote(query)}.${names} Try list_entities.`;
}

export const searchEntities = defineOperation({
  name: 'search_entities',
  summary:
    'Find entities by a rough name or title in any language, best first, with record counts.',
  toolset: 'records',
  effect: 'read',
  example: { query: 'deal' },
  input: { query: shortText, ...paging() },
  async run({ query, ...window }, context) {
    const { schemas, records } = context;
    const cached = rank(query, await schemas.entities());
    const ranked =
      cached.length > 0 ? cached : rank(query, await schemas.entities({ fresh: true }));
    if (ranked.length === 0)
      context.note(forAgent('empty', noneLike(query, await schemas.entities())));

    const page = await slicePage(context, window, ranked.map(compactSummary));
    const counted = page.rows.map(async (entity) => ({
      ...entity,
      count: (await unlessRefused(records.count(entity.name, {}))) ?? null,
    }));
    const rows = await Promise.all(counted);
    if (rows.some(({ count }) => count === null)) {
      context.note(
        forAgent('left_out', 'A count of null means that the tenant would not count that entity.'),
      );
    }
    return pageOf(rows, page.offset, page.more);
  },
});
