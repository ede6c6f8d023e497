import { fold } from '../../base/text/names.js';
import { textsOf } from '../../core/read/titles.js';
import type { Line } from '../../ports/tables.js';
import { isBlankCell } from './blank-cells.js';
import { withMonthAsNumber } from './month-names.js';
import { ADJUSTMENT, FILLER, HAS_TOTAL } from './report-words.js';
import { amountIn } from './running-sums.js';
import type { NumberHabits } from './typed-numbers.js';
const LONGEST_LABEL = 200;
/** A report adds up a few columns, and the facts of every row are held at once. */
const MOST_SUMMED = 16;

const DATE = /^(?:\d{4}-\d\d-\d\d|\d\d?([./-])\d\d?\1(?:\d{4}|\d\d))(?!\d)/;

export const looksLikeDate = (text: string): boolean =>
  DATE.test(text) || (text.length < 40 && withMonthAsNumber(text) !== text);

export type Verdict = { isDoubt: boolean; reason: string };

export const leftOut = (reason: string): Verdict => ({ isDoubt: false, reason });

export const doubtful = (why: string): Verdict => ({
  isDoubt: true,
  reason: `${why} Delete the row if it is no record. If it is one, give every_row=true.`,
});

/** Tells some of a table's rows to be no records. It sees those that no rule before it has told. */
export type RowRule = (rows: RowFacts[]) => Iterable<[RowFacts, Verdict]>;

/** The shape of a row and its amounts, which is all that tells a record from a report's own lines. */
export interface RowFacts {
  number: number;
  level: number;
  isHidden: boolean;
  /** An empty row stands above it. */
  isApart: boolean;
  /** By the columns that have had one so far. Empty if it has none. */
  amounts: number[];
  /** How many other cells say something. */
  texts: number;
  hasFirstColumn: boolean;
  hasDate: boolean;
  /** Its first text, where that reads as a total, a tax, a caption or a line to sign on. */
  label: string;
}

export class FactReader {
  private readonly places = new Map<number, number>();
  private readonly firstColumn: number;
  private lastNumber: number | undefined;

  constructor(
    names: string[],
    /** By column: whether a total may add it up. */
    private readonly isSummed: boolean[],
    private readonly habits: NumberHabits,
  ) {
    this.firstColumn = names.findIndex(Boolean);
  }

  read({ number, cells, level = 0, isHidden = false }: Line): RowFacts {
    const [amounts, texts] = [new Array<number | undefined>(), new Array<string>()];
    for (const [at, cell] of cells.slice(0, this.isSummed.length).entries()) {
      const amount = this.isSummed[at] ? amountIn(cell, this.habits) : undefined;
      const text = typeof cell === 'boolean' ? String(cell) : (textsOf(cell)[0] ?? '').trim();
      if (amount !== undefined) amounts[this.placeOf(at)] = amount;
      else if (text !== '' && !FILLER.test(text.toLowerCase())) texts.push(text);
    }
    const isApart = number > (this.lastNumber ?? number) + 1;
    this.lastNumber = number;
    return {
      number,
      level,
      isHidden,
      isApart,
      amounts: Array.from(amounts, (one) => one ?? 0),
      texts: texts.length,
      hasFirstColumn: !isBlankCell(cells[this.firstColumn]),
      hasDate: texts.some(looksLikeDate),
      label: labelIn(texts),
    };
  }

  private placeOf(column: number): number {
    if (!this.places.has(column)) this.places.set(column, Math.min(this.places.size, MOST_SUMMED));
    return this.places.get(column) ?? 0;
  }
}

function labelIn(texts: string[]): string {
  const first = texts[0]?.slice(0, LONGEST_LABEL).replaceAll('**', '') ?? '';
  const folded = fold(first);
  if (texts.some((text) => text.includes('___'))) return `${first} ___`;
  return first.includes(':') || HAS_TOTAL.test(folded) || ADJUSTMENT.test(folded) ? first : '';
}
