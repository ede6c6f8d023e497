import { doubtful, leftOut, type RowFacts, type Verdict } from './row-facts.js';
import { added, isSameAmount } from './running-sums.js';

const MOST_SUMMARY_ROWS = 10;

/** Whether the last row is the first plus a column's sum, or plus one sum and minus another. */
function carriesOver([first, ...rest]: RowFacts[], sums: number[]): boolean {
  const moves = sums
    .flatMap((sum) => [sum, -sum, ...sums.map((other) => sum - other)])
    .filter(Boolean);
  const fits = (from: number, to: number): boolean =>
    moves.some((move) => isSameAmount(from + move, to));
  const stated = (row: RowFacts | undefined): number =>
    row?.amounts.reduce((all, one) => all + one, 0) ?? NaN;
  return rest.some((row) => fits(stated(first), stated(row)));
}

/**
 * A statement's balances and turnover stand around its payments, lack their first column or their
 * date, and follow from their sums.
 */
export function* balances(rows: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  for (const mark of ['hasFirstColumn', 'hasDate'] as const) {
    const [first, last] = [
      rows.findIndex((row) => row[mark]),
      rows.findLastIndex((row) => row[mark]),
    ];
    const body = rows.slice(first, last + 1);
    const around = [...rows.slice(0, first), ...rows.slice(last + 1)].filter(
      ({ amounts }) => amounts.length > 0,
    );
    if (first <= 0 || around.length > MOST_SUMMARY_ROWS) continue;
    const sums = body.reduce<number[]>(
      (all, row) => (row[mark] ? added(all, row.amounts) : all),
      [],
    );
    if (!carriesOver(around, sums)) continue;
    for (const row of around) yield [row, leftOut('it is a balance or a sum of the other rows')];
    return;
  }
}

/** Rows that lack the first column, and also the amount or the date that every other row has. */
export function* oddShapes(rows: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const [whole, odd] = [
    rows.filter((row) => row.hasFirstColumn),
    rows.filter((row) => !row.hasFirstColumn),
  ];
  if (whole.length === 0) return;
  const haveAmounts = whole.every(({ amounts }) => amounts.length > 0);
  const haveDates = whole.every(({ hasDate }) => hasDate);
  const sums = whole.reduce<number[]>((all, { amounts }) => added(all, amounts), []);
  for (const row of odd) {
    const stated = row.amounts.filter(Boolean).length;
    const fitting = row.amounts.filter(
      (amount, at) => amount && isSameAmount(amount, sums[at] ?? 0),
    );
    if (whole.length > 1 && stated > 0 && fitting.length === stated)
      yield [row, leftOut('it lacks the first column, and is the sum of the other rows')];
    else if (haveAmounts && row.amounts.length === 0)
      yield [
        row,
        doubtful(
          'It lacks the first column and the amount that the other rows have, so it may be a heading or the rest of the row above.',
        ),
      ];
    else if (haveDates && !row.hasDate)
      yield [
        row,
        doubtful(
          'It lacks the first column and the date that the other rows have, so it may be a balance or a note.',
        ),
      ];
  }
}
