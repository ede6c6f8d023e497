import { invalidArgument } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';
import type { Title } from '../../ports/schema-api.js';
import { finalName, isUnsettled, twinOf, UNSETTLED, type Planned } from './migration-plan.js';
import { sharesTitle, type Kinship } from './vendor-names.js';

/** An entity or a field that 2.0 has. */
export type Present = { name: string; title: Title; isPlatform?: boolean };

export interface Comparison<Item> {
  /** Where these are, for a message. */
  place: string;
  kinship: (item: Planned, name: string) => Kinship;
  /** Whether they agree in more than words: a field in its type, an entity in its fields. */
  isAlike: (item: Item, name: string) => Promise<boolean> | boolean;
}

type Match = { name: string; isSure: boolean };

async function matchOf<Item extends Planned>(
  item: Item,
  { name, title, isPlatform }: Present,
  comparison: Comparison<Item>,
): Promise<Match[]> {
  const [kinship, isTitled] = [comparison.kinship(item, name), sharesTitle(item, title)];
  // The vendor's tool adds its fields to an entity of the platform that has the same name.
  if (isPlatform)
    return kinship && (await comparison.isAlike(item, name)) ? [{ name, isSure: false }] : [];
  if (!kinship) return isTitled ? [{ name, isSure: false }] : [];
  const isAlike = await comparison.isAlike(item, name);
  if (kinship === 'respelled') return [{ name, isSure: isTitled || isAlike }];
  return isTitled || isAlike ? [{ name, isSure: isTitled && isAlike }] : [];
}

/** An answer in a plan file is taken as it is, so a slip in one must not pass. */
function assertAnswersFit(items: Planned[], present: Present[], place: string): void {
  for (const item of items) {
    const twin = twinOf(item);
    if (twin === undefined) continue;
    const rival = items.find((other) => other !== item && finalName(other) === twin);
    const isThere = present.some(({ name }) => name === twin);
    if (isThere && !rival) continue;
    throw invalidArgument(
      `${item.name} is planned as the same as ${quote(twin)}, but ${rival ? `so is ${rival.name}` : `${place} has no such name`}.`,
      'Correct sameAs in the plan file.',
    );
  }
}

/** The one sure match of each, unless another is as sure of it. */
function sureMatches<Item>(matches: Map<Item, Match[]>): Map<Item, string> {
  const claims = [...matches].flatMap(([item, own]) =>
    own.filter(({ isSure }) => isSure).map(({ name }) => ({ item, name })),
  );
  const sole = claims.filter((claim) =>
    claims.every(
      (other) => other === claim || (other.item !== claim.item && other.name !== claim.name),
    ),
  );
  return new Map(sole.map(({ item, name }) => [item, name]));
}

/** Sets `sameAs` on each that 2.0 has, or may have, under another name. Its own name comes first. */
export async function withTwins<Item extends Planned>(
  items: Item[],
  present: Present[],
  comparison: Comparison<Item>,
): Promise<Item[]> {
  assertAnswersFit(items, present, comparison.place);
  const [taken, there] = [new Set(items.map(finalName)), new Set(present.map(({ name }) => name))];
  const free = present.filter(({ name }) => !taken.has(name));
  const isAnswered = (item: Item): boolean => item.sameAs !== undefined && !isUnsettled(item);
  const matches = new Map<Item, Match[]>();
  for (const item of items.filter((one) => !isAnswered(one) && !there.has(one.name)))
    matches.set(
      item,
      (await Promise.all(free.map((one) => matchOf(item, one, comparison)))).flat(),
    );
  const sure = sureMatches(matches);
  const claimed = new Set(sure.values());
  return items.map((item) => {
    if (isAnswered(item) || sure.has(item))
      return { ...item, sameAs: sure.get(item) ?? item.sameAs, maybe: undefined };
    const maybe = (matches.get(item) ?? [])
      .map(({ name }) => name)
      .filter((name) => !claimed.has(name));
    return maybe.length > 0
      ? { ...item, sameAs: UNSETTLED, maybe }
      : { ...item, sameAs: undefined, maybe: undefined };
  });
}
