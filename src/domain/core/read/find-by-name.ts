import { SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import type * as NameMatching from '../../base/text/name-matching.js';
import { AT_ME, fold, holdsEveryWord, isEmail, wordsOf } from '../../base/text/names.js';
import { nearestByWord, nearestHint } from '../../base/text/nearest.js';
import { clip, listSome, quote } from '../../base/text/quote.js';
import { where, type Filter } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import { oncePerCall, type ReadContext } from '../call/call-context.js';
import { currentUser } from './current-user.js';
import { emailField } from './email-field.js';
import { holdsWord } from './like-patterns.js';
import { hiddenFromKey } from './explain-empty.js';
import { PAGE_SIZE } from './paging.js';
import { readRows, type RowQuery } from './read-rows.js';
import { textsOf } from './titles.js';

/** A kind of record that people call by name. */
export interface Nameable {
  entity: string;
  nameField: string;
  isPerson?: boolean;
  /** Its names are sentences, so a part of one may as well belong to a record that is gone. */
  needsWholeName?: boolean;
  /** What is read beside the name. */
  extra?: Projection;
  /** Tells apart two records of one name. */
  detail?: (row: Row) => string | undefined;
  filters?: Filter[];
}

/** It brings a table of every alphabet, which a name that is spelt as stored never needs. */
const matching = (): Promise<typeof NameMatching> => import('../../base/text/name-matching.js');

const MOST_WORDS_SENT = 6;

/** The tenant cannot search across alphabets, so up to this many names are read and compared here. */
export const MOST_NAMES_READ = { people: 10_000, titles: 1500 };

interface Found {
  rows: Row[];
  /** More rows may match than these. */
  cut: boolean;
}

function queryFor(kind: Nameable, filters: Filter[]): RowQuery {
  const defaults: Projection = { id: true, [kind.nameField]: true, ...kind.extra };
  return { defaults, filters: [...(kind.filters ?? []), ...filters] };
}

const isFull = (rows: Row[]): boolean => rows.length >= PAGE_SIZE - 1;

const distinct = (rows: Row[]): Row[] => [...new Map(rows.map((row) => [row.id, row])).values()];

const namesIn =
  (kind: Nameable) =>
  (row: Row): string[] =>
    textsOf(row[kind.nameField]);

/** Every row that passes, or the first page where there are too many. */
async function readAll(context: ReadContext, kind: Nameable, filters: Filter[]): Promise<Found> {
  const query = queryFor(kind, filters);
  const rows = await readRows(context, kind.entity, query);
  if (!isFull(rows)) return { rows, cut: false };
  const total = await context.records.count(kind.entity, { filters: query.filters });
  if (total > MOST_NAMES_READ[kind.isPerson ? 'people' : 'titles']) return { rows, cut: true };
  const whole = { limit: Infinity, offset: 0 };
  return { rows: await readRows(context, kind.entity, query, whole), cut: false };
}

const readsOf = oncePerCall(() => Promise.resolve(new Map<string, Promise<Found>>()));

/** A call with many names asks once for each, and reads the table once. */
async function readOnce(context: ReadContext, kind: Nameable, filters: Filter[]): Promise<Found> {
  const [known, key] = [await readsOf(context), JSON.stringify([kind, filters])];
  const found = known.get(key) ?? readAll(context, kind, filters);
  known.set(key, found);
  return found;
}

const readTable = (context: ReadContext, kind: Nameable): Promise<Found> =>
  readOnce(context, kind, []);

const holdsWords = (kind: Nameable, typed: string): Filter[] =>
  wordsOf(typed)
    .slice(0, MOST_WORDS_SENT)
    .map((word) => holdsWord(kind.nameField, word, true));

/** The rows whose name holds every typed word, in any letter case. */
export async function searchByName(
  context: ReadContext,
  kind: Nameable,
  typed: string,
): Promise<Found> {
  const { rows, cut } = await readOnce(context, kind, holdsWords(kind, typed));
  const whole = queryFor(kind, [where(kind.nameField, '=', typed)]);
  const exact = cut ? await readRows(context, kind.entity, whole) : [];
  const isHit = (row: Row): boolean =>
    namesIn(kind)(row).some((name) => holdsEveryWord(name, typed));
  return { rows: distinct([...rows, ...exact]).filter(isHit), cut };
}

async function withEmail(context: ReadContext, kind: Nameable, typed: string): Promise<Row[]> {
  const field = kind.isPerson && isEmail(typed) && (await emailField(context.schemas, kind.entity));
  if (!field) return [];
  const addressed = { ...kind, extra: { ...kind.extra, [field]: true as const } };
  const isHit = (row: Row): boolean => textsOf(row[field]).map(fold).includes(fold(typed));
  const hits = (await readOnce(context, addressed, [holdsWord(field, typed.trim())])).rows.filter(
    isHit,
  );
  return hits.length > 0 ? hits : (await readTable(context, addressed)).rows.filter(isHit);
}

const exactly = (kind: Nameable, rows: Row[], typed: string): Row[] =>
  rows.filter((row) => namesIn(kind)(row).map(fold).includes(fold(typed)));

/** Every row that the name may mean under any reading, for a person to choose from. */
export async function listByName(
  context: ReadContext,
  kind: Nameable,
  typed: string,
): Promise<Found> {
  if (kind.isPerson && fold(typed) === AT_ME)
    return readAll(context, kind, [where('id', '=', (await currentUser(context)).id)]);
  const addressed = await withEmail(context, kind, typed);
  if (addressed.length > 0) return { rows: addressed, cut: false };
  const [found, table] = await Promise.all([
    searchByName(context, kind, typed),
    readTable(context, kind),
  ]);
  const { rankedMatches } = await matching();
  const alike = [...rankedMatches(typed, table.rows, namesIn(kind), kind)].flat();
  return { rows: distinct([...found.rows, ...alike]), cut: found.cut };
}

/** The one row among these that the name means. `what` names the argument in an error. */
export async function pickByName(
  context: ReadContext,
  rows: Row[],
  kind: Nameable,
  typed: string,
  what: string,
): Promise<Row | undefined> {
  const { bestMatches } = await matching();
  return chooseAmong(context, bestMatches(typed, rows, namesIn(kind), kind), kind, typed, what);
}

function candidatesOf(kind: Nameable, rows: Row[]): string[] {
  return rows.map((row) => {
    const details = [`id ${row.id}`, kind.detail?.(row)].filter(Boolean).join(', ');
    return `${clip(namesIn(kind)(row)[0] ?? '', 60)} (${clip(details, 60)})`;
  });
}

async function chooseAmong(
  context: ReadContext,
  matches: Row[],
  kind: Nameable,
  typed: string,
  what: string,
): Promise<Row | undefined> {
  if (matches.length <= 1) return matches[0];
  const candidates = candidatesOf(kind, matches);
  const chosen =
    matches[(await context.choose(`Which ${what} is ${quote(typed)}?`, candidates)) ?? -1];
  if (chosen) {
    context.note(
      forAgent(
        'interpreted',
        `For ${what} ${quote(typed)} the person chose id ${chosen.id}. Give that id from now on.`,
      ),
    );
    return chosen;
  }
  throw new SuppaError(
    'ambiguous',
    `${what} ${quote(typed)} matches ${matches.length} records: ${listSome(candidates)}.`,
    'Nothing was written. Ask which one is meant, and call again with its id.',
  );
}

/** "Бухгалтер Андрій" tells namesakes apart. */
async function withPosition(kind: Nameable, rows: Row[], typed: string): Promise<Row[]> {
  const { bestMatches } = await matching();
  const bareWords = (text: string): string[] => wordsOf(fold(text).replace(/[(),]/g, ' '));
  const words = bareWords(typed);
  return rows.filter((row) => {
    const position = bareWords(kind.detail?.(row) ?? '');
    const name = words.filter((word) => !position.includes(word));
    const hasBoth = name.length > 0 && name.length < words.length;
    return hasBoth && bestMatches(name.join(' '), [row], namesIn(kind), kind).length > 0;
  });
}

async function matchesFor(
  context: ReadContext,
  kind: Nameable,
  typed: string,
  what: string,
): Promise<Row[]> {
  const addressed = await withEmail(context, kind, typed);
  if (addressed.length > 0) return addressed;
  const found = await searchByName(context, kind, typed);
  const exact = exactly(kind, found.rows, typed);
  if (exact.length > 0) return exact;
  if (kind.needsWholeName) {
    if (found.rows.length === 0) return [];
    throw new SuppaError(
      'not_found',
      `No ${what} has the whole title ${quote(typed)}. Its words are in: ${listSome(candidatesOf(kind, found.rows))}.`,
      `Nothing was written. Give ${what}_id.`,
    );
  }
  if (found.cut) {
    throw new SuppaError(
      'ambiguous',
      `${what} ${quote(typed)} is part of too many names in ${kind.entity} to compare them all.`,
      'Nothing was written. Give the whole name, or the id.',
    );
  }
  // The first page of a longer table could hold one namesake and lack the other.
  const table = await readTable(context, kind);
  const { bestMatches } = await matching();
  const matches = bestMatches(typed, table.cut ? found.rows : table.rows, namesIn(kind), kind);
  return matches.length > 0 || table.cut || !kind.isPerson
    ? matches
    : withPosition(kind, table.rows, typed);
}

export async function findByName(
  context: ReadContext,
  kind: Nameable,
  typed: string,
  what: string,
): Promise<Row> {
  const matches = await matchesFor(context, kind, typed, what);
  const found = await chooseAmong(context, matches, kind, typed, what);
  if (found) return found;
  const { rows, cut } = await readTable(context, kind);
  const names = rows.flatMap(namesIn(kind));
  const hint = nearestHint(typed, names) || (kind.isPerson ? nearestByWord(typed, names) : '');
  throw new SuppaError(
    'not_found',
    `${what} ${quote(typed)} matches no record of ${kind.entity}.${hint}`,
    (await hiddenFromKey(context, kind.entity)) ??
      (cut
        ? `${kind.entity} is too large to try other spellings. Spell it as it is stored, or give the id.`
        : `Correct the name, or give the id.${kind.entity === 'Tags' ? ' create_record on Tags makes a new tag.' : ''}`),
  );
}
