import type { Json } from '../../base/json.js';
import { readAmount } from './currencies.js';
import { readTypedNumber, type NumberHabits } from './typed-numbers.js';

/** A total may close any of this many groups above it, or the whole table. */
const GROUPS_KEPT = 200;
const TAX_RATES = [0.2, 0.14, 0.07];

/** By column. */
type Amounts = number[];

export const added = (sums: Amounts, amounts: Amounts): Amounts =>
  Array.from(
    sums.length > amounts.length ? sums : amounts,
    (_one, at) => (sums[at] ?? 0) + (amounts[at] ?? 0),
  );

/** Never fails: what is ambiguous is refused later, where the cell is read for its field. */
export function amountIn(cell: Json, { decimal, delimiter }: NumberHabits): number | undefined {
  if (typeof cell === 'number') return cell;
  if (typeof cell !== 'string' || !/\d/.test(cell)) return undefined;
  const text = readAmount(cell)?.digits ?? cell;
  const likely = decimal ?? (delimiter === ';' ? 'comma' : 'point');
  return (
    readTypedNumber(text, { decimal: likely }) ??
    readTypedNumber(text, { decimal: likely === 'comma' ? 'point' : 'comma' })
  );
}

/** To a cent, since a sheet adds up more digits than it shows. */
export const isSameAmount = (a: number, b: number): boolean => Math.abs(a - b) < 0.0101;

/** Charged on top of the sum, or included in it. */
export const isTaxOn = (amount: number, sum: number): boolean =>
  TAX_RATES.some(
    (rate) => isSameAmount(amount, sum * rate) || isSameAmount(amount, (sum * rate) / (1 + rate)),
  );

/** What a total may be at this point of a table, kept without the rows themselves. */
export class RunningSums {
  /** Since the last total. */
  rows = 0;
  private sums: Amounts = [];
  private readonly groupStarts: Amounts[] = [];
  private adjustments: Amounts[] = [];
  private lastTotal: Amounts = [];

  get hasAmounts(): boolean {
    return this.sums.length > 0;
  }

  add(amounts: Amounts): void {
    this.sums = added(this.sums, amounts);
    this.rows += 1;
    this.adjustments = [];
  }

  /** A tax or a discount, which the next total may take in. */
  adjust(amounts: Amounts): void {
    this.adjustments = [...this.adjustments.slice(-3), amounts];
  }

  closeGroup(total: Amounts): void {
    if (this.rows > 0) this.groupStarts.push(this.sums);
    if (this.groupStarts.length > GROUPS_KEPT) this.groupStarts.shift();
    this.lastTotal = total;
    this.rows = 0;
  }

  totalsOf(at: number): number[] {
    const sum = this.sums[at];
    if (sum === undefined) return [];
    const groups = this.groupStarts.map((start) => sum - (start[at] ?? 0));
    const stated = this.rows === 0 ? [this.lastTotal[at] ?? sum] : [];
    return this.adjustments.reduce(
      (totals, adjustment) => {
        const by = adjustment[at] ?? 0;
        return totals.flatMap((total) => [total, total + by, total - by]);
      },
      [sum, ...groups, ...stated],
    );
  }
}
