import { SuppaError, unlessRefused } from '../../base/errors.js';
import { APOSTROPHES, bestMatches, holdsEveryWord, wordsOf } from '../../base/text/names.js';
import { nearestHint } from '../../base/text/nearest.js';
import { clip, listSome, quote } from '../../base/text/quote.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';
import type { Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { CallContext } from '../operation/call-context.js';
import { hiddenFromKey } from './explain-empty.js';
import { PAGE_SIZE } from './paging.js';
import { readRows, type RowQuery } from './read-rows.js';
import { textsOf } from './titles.js';

/** A kind of record that people call by name. */
export interface Nameable {
  entity: string;
  nameField: string;
  /** What is read beside the name. */
  extra?: Projection;
  /** Tells apart two records of one name. */
  detail?: (row: Row) => string | undefined;
  filters?: Filter[];
}

const MOST_WORDS_SENT = 6;

/** Text that `like` matches as it stands, but for any kind of apostrophe. */
export function likeLiteral(text: string): string {
  return text.replace(/[\\%_]/g, '\\$&').replace(APOSTROPHES, '_');
}

/** Whether `like` ignores case is unknown, so the usual spellings are all sent. */
function holdsWord(field: string, word: string): Filter {
  const lower = word.toLowerCase();
  const capitalised = lower.charAt(0).toUpperCase() + lower.slice(1);
  const spellings = [...new Set([word, lower, capitalised, word.toUpperCase()])];
  return anyOf(...spellings.map((spelling) => where(field, 'like', `%${likeLiteral(spelling)}%`)));
}

type NameQuery = Pick<RowQuery, 'filters' | 'text'>;

function reader(context: CallContext, kind: Nameable): (query: NameQuery) => Promise<Row[]> {
  const defaults: Projection = { id: true, [kind.nameField]: true, ...kind.extra };
  return ({ filters = [], text }) =>
    readRows(context, kind.entity, {
      defaults,
      text,
      filters: [...(kind.filters ?? []), ...filters],
    });
}

/** The rows whose name holds every typed word, in any letter case. */
export async function searchByName(
  context: CallContext,
  kind: Nameable,
  typed: string,
): Promise<{ rows: Row[]; cut: boolean }> {
  const read = reader(context, kind);
  const words = wordsOf(typed).slice(0, MOST_WORDS_SENT);
  // Full-text search finds the spellings that were not sent, such as "McDonald".
  const batches = await Promise.all([
    read({ filters: words.map((word) => holdsWord(kind.nameField, word)) }),
    read({ text: typed }),
  ]);
  const cut = batches.some((batch) => batch.length >= PAGE_SIZE - 1);
  if (cut) batches.push(await read({ filters: [where(kind.nameField, '=', typed)] }));
  const rows = [...new Map(batches.flat().map((row) => [row.id, row])).values()];
  const isHit = (row: Row): boolean =>
    textsOf(row[kind.nameField]).some((name) => holdsEveryWord(name, typed));
  return { rows: rows.filter(isHit), cut };
}

/** The one row among these that the name means. `what` names the argument in an error. */
export async function pickByName(
  context: CallContext,
  rows: Row[],
  kind: Nameable,
  typed: string,
  what: string,
): Promise<Row | undefined> {
  const namesOf = (row: Row): string[] => textsOf(row[kind.nameField]);
  const matches = bestMatches(typed, rows, namesOf);
  if (matches.length <= 1) return matches[0];
  const candidates = matches.map((row) => {
    const details = [`id ${row.id}`, kind.detail?.(row)].filter(Boolean).join(', ');
    return `${clip(namesOf(row)[0] ?? '', 60)} (${clip(details, 60)})`;
  });
  const chosen =
    matches[(await context.choose(`Which ${what} is ${quote(typed)}?`, candidates)) ?? -1];
  if (chosen) {
    context.note(
      `For ${what} ${quote(typed)} the person chose id ${chosen.id}. Give that id from now on.`,
    );
    return chosen;
  }
  throw new SuppaError(
    'ambiguous',
    `${what} ${quote(typed)} matches ${matches.length} records: ${listSome(candidates)}.`,
    'Nothing was written. Ask which one is meant, and call again with its id.',
  );
}

export async function findByName(
  context: CallContext,
  kind: Nameable,
  typed: string,
  what: string,
): Promise<Row> {
  const found = await pickByName(
    context,
    (await searchByName(context, kind, typed)).rows,
    kind,
    typed,
    what,
  );
  if (found) return found;
  const some = (await unlessRefused(reader(context, kind)({}))) ?? [];
  const names = some.flatMap((row) => textsOf(row[kind.nameField]));
  throw new SuppaError(
    'not_found',
    `${what} ${quote(typed)} matches no record of ${kind.entity}.${nearestHint(typed, names)}`,
    (await hiddenFromKey(context, kind.entity)) ?? 'Correct the name, or give the id.',
  );
}
