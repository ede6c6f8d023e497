import { fold } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import { ADJUSTMENT, HAS_TOTAL, ONLY_TOTAL } from './report-words.js';
import { doubtful, leftOut, looksLikeDate, type RowFacts, type Verdict } from './row-facts.js';
import { isSameAmount, isTaxOn, RunningSums } from './running-sums.js';

/** Tells a report's totals and taxes, by their sums and their words, and the lines that follow them. */
class ReportLines {
  private readonly all = new RunningSums();
  /** The total of a filtered sheet may count only the rows that are shown. */
  private readonly visible = new RunningSums();
  private isAfterTotal = false;
  private isAlwaysNamed = true;

  /** `isAtEnd` says that no record with an amount follows. */
  judge(row: RowFacts, isAtEnd: boolean): Verdict | undefined {
    const verdict =
      row.amounts.length === 0
        ? this.judgeWords(row, isAtEnd)
        : (this.judgeAdjustment(row) ?? this.judgeTotal(row, isAtEnd));
    if (verdict) return verdict;
    this.all.add(row.amounts);
    if (!row.isHidden) this.visible.add(row.amounts);
    this.isAlwaysNamed &&= row.texts > 0;
    this.isAfterTotal = false;
    return undefined;
  }

  /** How many of the amounts stand in this relation to a sum of their column. */
  private fitting({ amounts }: RowFacts, fits: (amount: number, sum: number) => boolean): number {
    return amounts.filter(
      (amount, at) =>
        amount !== 0 &&
        [this.all, this.visible].some((sums) => sums.totalsOf(at).some((sum) => fits(amount, sum))),
    ).length;
  }

  private judgeWords(
    { label, texts, isApart, hasDate }: RowFacts,
    isAtEnd: boolean,
  ): Verdict | undefined {
    if (this.isAfterTotal && hasDate)
      return doubtful('It follows a total and has a date but no amount, so it may be a note.');
    if (this.isAfterTotal && isAtEnd)
      return leftOut('it has no amount, and stands under the total');
    if (label.endsWith('___') && isAtEnd && this.all.hasAmounts)
      return leftOut('it is a signature line');
    if (texts > 2) return undefined;
    if (this.isAfterTotal)
      return doubtful('It follows a total and has no amount, so it may be a heading or a note.');
    if (label.includes(':') && ONLY_TOTAL.test(fold(label)))
      return doubtful(`${quote(label)} reads as a total, but has no sum to check.`);
    return isApart && /:|___/.test(label) && !looksLikeDate(label)
      ? doubtful(`${quote(label)} stands apart, and may be a note or a signature line.`)
      : undefined;
  }

  private judgeAdjustment(row: RowFacts): Verdict | undefined {
    const { amounts, texts, label } = row;
    if (texts !== 1 || !ADJUSTMENT.test(fold(label))) return undefined;
    const isSure = this.isAfterTotal || this.fitting(row, isTaxOn) > 0;
    if (!isSure && !/[:%]/.test(label)) return undefined;
    for (const sums of [this.all, this.visible]) sums.adjust(amounts);
    return isSure
      ? leftOut(`${quote(label)} is a tax or a discount on the rows above`)
      : doubtful(`${quote(label)} may be a tax or a discount on the rows above.`);
  }

  private judgeTotal(row: RowFacts, isAtEnd: boolean): Verdict | undefined {
    const verdict = row.texts === 0 ? this.judgeUnnamed(row, isAtEnd) : this.judgeNamed(row);
    if (!verdict) return undefined;
    for (const sums of [this.all, this.visible]) sums.closeGroup(row.amounts);
    this.isAfterTotal = !verdict.isDoubt;
    return verdict;
  }

  /** Among records with no name, one may well be the sum of the others. */
  private judgeUnnamed(row: RowFacts, isAtEnd: boolean): Verdict | undefined {
    const amounts = row.amounts.filter((amount) => amount !== 0).length;
    if (!this.isAlwaysNamed || amounts === 0 || this.fitting(row, isSameAmount) < amounts)
      return undefined;
    if (this.all.rows === 1)
      return doubtful('It has no name and repeats the amount above, so it may be a total.');
    return isAtEnd
      ? leftOut('it has no name and is the sum of rows above')
      : doubtful('It has no name and is the sum of rows above, so it may be a subtotal.');
  }

  private judgeNamed(row: RowFacts): Verdict | undefined {
    if (row.label === '') return undefined;
    const label = fold(row.label);
    const hasColon = label.endsWith(':');
    if (!hasColon && !HAS_TOTAL.test(label)) return undefined;
    const [name, isPlain, isAlone] = [quote(row.label), ONLY_TOTAL.test(label), row.texts === 1];
    if (this.fitting(row, isSameAmount) > 0) {
      // Two records in a row often have one amount.
      const isChance = !isPlain && this.all.rows === 1;
      if (isAlone && !isChance) return leftOut(`${name} is the sum of rows above`);
      return isAlone || !isChance
        ? doubtful(`${name} is the sum of rows above, but may be a record too.`)
        : undefined;
    }
    // Total is also a firm's name, so that word needs an amount close to the sum.
    const isSuspect =
      label === 'total'
        ? this.fitting(row, (amount, sum) => Math.abs(amount - sum) <= Math.abs(sum) / 10) > 0
        : isPlain || (hasColon && this.isAfterTotal);
    return isAlone && isSuspect
      ? doubtful(`${name} reads as a total, but is not the sum of the rows above.`)
      : undefined;
  }
}

/** A row with an amount and a name that is no total's or tax's. */
export const looksLikeItem = ({ amounts, texts, label }: RowFacts): boolean =>
  amounts.length > 0 && texts > 0 && !(texts === 1 && label !== '');

export function* totals(rows: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const [report, last] = [new ReportLines(), rows.findLastIndex(looksLikeItem)];
  for (const [at, row] of rows.entries()) {
    const verdict = report.judge(row, at > last);
    if (verdict) yield [row, verdict];
  }
}
