import { fold } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { textsOf } from '../../core/read/titles.js';
import type { Line } from '../../ports/tables.js';
import { ADJUSTMENT, FILLER, HAS_TOTAL, ONLY_TOTAL, SIGNER } from './report-words.js';
import { amountIn, isSameAmount, isTaxOn, RunningSums, type Amounts } from './running-sums.js';
import type { NumberHabits } from './typed-numbers.js';

export type Verdict =
  | { kind: 'record' }
  | { kind: 'left out' | 'doubtful'; reason: string }
  /** Left out, unless records follow. */
  | { kind: 'bare sum' };

const RECORD: Verdict = { kind: 'record' };
const LONGEST_LABEL = 200;

const leftOut = (reason: string): Verdict => ({ kind: 'left out', reason });
export const doubtOf = (why: string): string =>
  `${why} Delete the row if it is no record. If it is one, import it as JSON.`;
const doubtful = (why: string): Verdict => ({ kind: 'doubtful', reason: doubtOf(why) });

interface Parts {
  amounts: Amounts;
  /** Every other cell that says something. */
  texts: string[];
  /** The first of them, folded. */
  label: string;
}

/** Tells the records of a table from a report's totals, taxes and signatures, a row at a time. */
export class ReportLines {
  private readonly all = new RunningSums();
  /** The total of a filtered sheet may count only the rows that are shown. */
  private readonly visible = new RunningSums();
  private isAfterTotal = false;
  private isAfterGap = false;
  private isAlwaysNamed = true;
  private lastNumber: number | undefined;

  constructor(
    /** By column: whether a total may add it up. */
    private readonly isSummed: boolean[],
    private readonly habits: NumberHabits,
  ) {}

  judge(line: Line): Verdict {
    const parts = this.partsOf(line);
    this.isAfterGap ||= line.number > (this.lastNumber ?? line.number) + 1;
    this.lastNumber = line.number;
    const verdict =
      parts.amounts.size === 0
        ? this.judgeWords(parts)
        : (this.judgeAdjustment(parts) ?? this.judgeTotal(parts));
    if (verdict.kind === 'record') this.count(parts, line);
    return verdict;
  }

  private partsOf({ cells }: Line): Parts {
    const amounts: Amounts = new Map();
    const texts: string[] = [];
    for (const [at, cell] of cells.slice(0, this.isSummed.length).entries()) {
      const amount = this.isSummed[at] ? amountIn(cell, this.habits) : undefined;
      const text = typeof cell === 'boolean' ? String(cell) : (textsOf(cell)[0] ?? '').trim();
      if (amount !== undefined) amounts.set(at, amount);
      else if (text !== '' && !FILLER.test(text.toLowerCase())) texts.push(text);
    }
    return { amounts, texts, label: fold(texts[0]?.slice(0, LONGEST_LABEL) ?? '') };
  }

  private count({ amounts, texts }: Parts, { isHidden }: Line): void {
    this.all.add(amounts);
    if (!isHidden) this.visible.add(amounts);
    this.isAlwaysNamed &&= texts.length > 0;
    this.isAfterTotal = this.isAfterGap = false;
  }

  /** How many of the amounts stand in this relation to a sum of their column. */
  private fitting({ amounts }: Parts, fits: (amount: number, sum: number) => boolean): number {
    return [...amounts].filter(
      ([at, amount]) =>
        amount !== 0 &&
        [this.all, this.visible].some((sums) => sums.totalsOf(at).some((sum) => fits(amount, sum))),
    ).length;
  }

  private judgeWords({ texts, label }: Parts): Verdict {
    const isApart = this.isAfterTotal || this.isAfterGap;
    const hasBlank = texts.some((text) => text.includes('___'));
    const isSigner = SIGNER.test(label);
    if (isSigner ? hasBlank || this.isAfterTotal : hasBlank && this.isAfterTotal)
      return leftOut('it is a signature line');
    if (isApart && (hasBlank || (isSigner && label.includes(':'))))
      return doubtful(`${quote(texts[0])} stands apart and may be a signature line.`);
    if (texts.length <= 2 && ONLY_TOTAL.test(label) && label.includes(':'))
      return doubtful(`${quote(texts[0])} reads as a total, but has no sum to check.`);
    if (!this.isAfterTotal || texts.length > 2) return RECORD;
    return HAS_TOTAL.test(label)
      ? leftOut('it is the total in words')
      : doubtful('It follows a total and has no amount, so it may be a heading or a note.');
  }

  private judgeAdjustment(parts: Parts): Verdict | undefined {
    const { amounts, texts, label } = parts;
    if (texts.length !== 1 || !ADJUSTMENT.test(label)) return undefined;
    const isSure = this.isAfterTotal || this.fitting(parts, isTaxOn) > 0;
    if (!isSure && !/[:%]/.test(label)) return undefined;
    for (const sums of [this.all, this.visible]) sums.adjust(amounts);
    return isSure
      ? leftOut(`${quote(texts[0])} is a tax or a discount on the rows above`)
      : doubtful(`${quote(texts[0])} may be a tax or a discount on the rows above.`);
  }

  private judgeTotal(parts: Parts): Verdict {
    const verdict = parts.texts.length === 0 ? this.judgeUnnamed(parts) : this.judgeNamed(parts);
    if (verdict.kind === 'record') return verdict;
    for (const sums of [this.all, this.visible]) sums.closeGroup(parts.amounts);
    this.isAfterTotal = verdict.kind !== 'doubtful';
    return verdict;
  }

  /** Among records with no name, one may well be the sum of the others. */
  private judgeUnnamed(parts: Parts): Verdict {
    const amounts = [...parts.amounts.values()].filter((amount) => amount !== 0).length;
    if (!this.isAlwaysNamed || amounts === 0 || this.fitting(parts, isSameAmount) < amounts)
      return RECORD;
    return this.all.rows === 1
      ? doubtful('It has no name and repeats the amount above, so it may be a total.')
      : { kind: 'bare sum' };
  }

  private judgeNamed(parts: Parts): Verdict {
    const { texts, label } = parts;
    const hasColon = label.endsWith(':');
    if (!hasColon && !HAS_TOTAL.test(label)) return RECORD;
    const [name, isPlain, isAlone] = [quote(texts[0]), ONLY_TOTAL.test(label), texts.length === 1];
    if (this.fitting(parts, isSameAmount) > 0) {
      // Two records in a row often have one amount.
      const isChance = !isPlain && this.all.rows === 1;
      if (isAlone && !isChance) return leftOut(`${name} is the sum of rows above`);
      return isAlone || !isChance
        ? doubtful(`${name} is the sum of rows above, but may be a record too.`)
        : RECORD;
    }
    // Total is also a firm's name, so that word needs an amount close to the sum.
    const isSuspect =
      label === 'total'
        ? this.fitting(parts, (amount, sum) => Math.abs(amount - sum) <= Math.abs(sum) / 10) > 0
        : isPlain || (hasColon && this.isAfterTotal);
    return isAlone && isSuspect
      ? doubtful(`${name} reads as a total, but is not the sum of the rows above.`)
      : RECORD;
  }
}
