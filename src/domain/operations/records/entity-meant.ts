import { hasCode, SuppaError } from '../../base/errors.js';
import { includesName, wordsOf } from '../../base/text/names.js';
import { unlikeness } from '../../base/text/nearest.js';
import { listSome, quote } from '../../base/text/quote.js';
import { entityName } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import { namesOf } from './list-entities.js';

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

export function rank(query: string, entities: EntitySummary[]): EntitySummary[] {
  return entities
    .map((entity) => ({ entity, score: score(query, entity) }))
    .filter((match) => match.score <= MOST_UNLIKE)
    .sort((a, b) => a.score - b.score)
    .map((match) => match.entity);
}

/** People say "клієнти" for Companies, which only a reader can tell from the names. */
export function noneLike(query: string, entities: EntitySummary[]): string {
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

/** The entity of this name, or else the only one with this title. */
export async function entityMeant(
  { schemas }: ReadContext,
  typed: string,
  fresh: boolean | undefined,
): Promise<string> {
  try {
    if (entityName.safeParse(typed).success) return (await schemas.of(typed, { fresh })).name;
  } catch (error) {
    if (!hasCode(error, 'unknown_entity')) throw error;
  }
  const entities = await schemas.entities();
  const [titled, other] = entities.filter((entity) => includesName(namesOf(entity), typed));
  if (titled && !other) return (await schemas.of(titled.name, { fresh })).name;
  const near = rank(typed, entities).map(({ name }) => quote(name));
  throw new SuppaError(
    'unknown_entity',
    near.length > 0
      ? `${quote(typed)} names no single entity. The nearest: ${listSome(near)}.`
      : noneLike(typed, entities),
    'Give the name of one of them.',
  );
}
