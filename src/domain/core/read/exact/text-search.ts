import { toLine } from '../../../base/text/html-text.js';
import { fold } from '../../../base/text/names.js';
import { isHtmlText } from '../../../platform/field-kinds.js';
import { anyOf, where, type Filter } from '../../../platform/filters.js';
import { mergeProjections, projectionOfPath } from '../../../platform/projection.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { valueIn, type Slot } from '../slots.js';
import { textsOf } from '../titles.js';
import type { Sieve } from './sieving-reader.js';

/** Sent in every mix of capitals, so each further letter doubles the conditions. */
const LETTERS_SENT = 4;
const MOST_CONDITIONS = 300;

export const isText = ({ type, isEncrypted, isList }: FieldSchema): boolean =>
  ['text', 'multi-language'].includes(type) && !isEncrypted && !isList;

/** The platform's full-text search covers only the searchable fields, and none is so by default. */
export const areIndexed = (slots: Slot[]): boolean =>
  slots.length > 0 && slots.every(({ field }) => field.definition.options?.searchable === true);

/** Keeps the rows whose visible text holds every word, in any letter case. */
export function holdingWords(slots: Slot[], text: string): Sieve {
  const words = text.split(/\s+/).filter(Boolean).map(fold);
  return {
    fields: slots.map(({ name }) => projectionOfPath(name)).reduce(mergeProjections, {}),
    keeps(row) {
      const texts = slots.flatMap((slot) =>
        textsOf(valueIn(row, slot)).map((one) => fold(isHtmlText(slot.field) ? toLine(one) : one)),
      );
      return words.every((word) => texts.some((one) => one.includes(word)));
    },
  };
}

/** Whether `like` ignores case is unknown. */
const inEveryCase = (letters: string[]): string[] =>
  letters.reduce(
    (starts, letter) =>
      starts.flatMap((start) =>
        [...new Set([letter, letter.toLowerCase(), letter.toUpperCase()])].map(
          (one) => start + one,
        ),
      ),
    [''],
  );

/** The starts and ends of the longest words. Punctuation is left out, since HTML may escape it. */
function piecesOf(text: string): string[][] {
  const runs = (text.normalize('NFC').match(/[\p{Lu}\p{Ll}\p{Lo}\p{N}]+/gu) ?? [])
    .sort((a, b) => b.length - a.length)
    .map((run) => Array.from(run));
  const ends = runs
    .filter((run) => run.length > LETTERS_SENT)
    .map((run) => run.slice(-LETTERS_SENT));
  return [...runs.map((run) => run.slice(0, LETTERS_SENT)), ...ends];
}

/** Filters that every row with these words passes, so that the tenant sends few others. */
export function likelyHolding(slots: Slot[], text: string, languages: string[]): Filter[] {
  const pathsOf = (depth: number): string[] =>
    slots
      .filter(({ path }) => path.length === depth)
      .flatMap(({ name, field }) =>
        field.type === 'text' ? name : languages.map((code) => `${name}.${code}`),
      );
  const [own, custom] = [pathsOf(1), pathsOf(2)];
  const most = Math.ceil(MOST_CONDITIONS / (2 ** LETTERS_SENT * (own.length + custom.length)));
  return piecesOf(text)
    .slice(0, most)
    .map((piece) => {
      const inAny = (paths: string[]): Filter =>
        anyOf(
          ...paths.flatMap((path) =>
            inEveryCase(piece).map((one) => where(path, 'like', `%${one}%`)),
          ),
        );
      const groups = [own, custom].filter((paths) => paths.length > 0);
      return anyOf(...groups.map((paths): Filter => ({ ...inAny(paths), meant: 'some' })));
    });
}
