import type { Json } from '../../base/json.js';
import { readTypedNumber, type NumberHabits } from './typed-numbers.js';

const CURRENCY = /^[₴$€£]|(?:[₴$€£]|грн\.?|uah|usd|eur)$/i;
/** A total may close any of this many groups above it, or the whole table. */
const GROUPS_KEPT = 200;
const TAX_RATES = [0.2, 0.14, 0.07];

/** By column. */
export type Amounts = Map<number, number>;

/** Never fails: what is ambiguous is refused later, where the cell is read for its field. */
export function amountIn(cell: Json, { decimal, delimiter }: NumberHabits): number | undefined {
  if (typeof cell === 'number') return cell;
  if (typeof cell !== 'string' || !/\d/.test(cell)) return undefined;
  const text = cell.trim().replace(CURRENCY, '');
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
  private readonly sums: Amounts = new Map();
  private readonly groupStarts: Amounts[] = [];
  private adjustments: Amounts[] = [];
  private lastTotal: Amounts = new Map();

  add(amounts: Amounts): void {
    for (const [at, amount] of amounts) this.sums.set(at, (this.sums.get(at) ?? 0) + amount);
    this.rows += 1;
    this.adjustments = [];
  }

  /** A tax or a discount, which the next total may take in. */
  adjust(amounts: Amounts): void {
    this.adjustments = [...this.adjustments.slice(-3), amounts];
  }

  closeGroup(total: Amounts): void {
    if (this.rows > 0) this.groupStarts.push(new Map(this.sums));
    if (this.groupStarts.length > GROUPS_KEPT) this.groupStarts.shift();
    this.lastTotal = total;
    this.rows = 0;
  }

  totalsOf(at: number): number[] {
    const sum = this.sums.get(at);
    if (sum === undefined) return [];
    const groups = this.groupStarts.map((start) => sum - (start.get(at) ?? 0));
    const stated = this.rows === 0 ? [this.lastTotal.get(at) ?? sum] : [];
    return this.adjustments.reduce(
      (totals, adjustment) => {
        const by = adjustment.get(at) ?? 0;
        return totals.flatMap((total) => [total, total + by, total - by]);
      },
      [sum, ...groups, ...stated],
    );
  }
}
