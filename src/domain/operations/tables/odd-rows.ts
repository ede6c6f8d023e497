import { doubtful, leftOut, type RowFacts, type Verdict } from './row-facts.js';
import { added, isSameAmount } from './running-sums.js';

const MOST_SUMMARY_ROWS = 10;
/** Fewer rows than this add up by chance too often. */
const FEWEST_SUMMED = 3;

const sumsOf = (rows: RowFacts[]): number[] =>
  rows.reduce<number[]>((all, { amounts }) => added(all, amounts), []);

const totalOf = ({ amounts }: RowFacts): number => amounts.reduce((all, one) => all + one, 0);

/** Whether each of its amounts is the sum of its column. */
const isSum = ({ amounts }: RowFacts, sums: number[]): boolean =>
  amounts.some(Boolean) &&
  amounts.every((amount, at) => amount === 0 || isSameAmount(amount, sums[at] ?? 0));

/** Whether the last row is the first plus a column's sum, or plus one sum and minus another. */
function carriesOver(first: RowFacts, last: RowFacts, sums: number[]): boolean {
  const moves = sums.flatMap((sum) => [sum, -sum, ...sums.map((other) => sum - other)]);
  return moves.some((move) => move !== 0 && isSameAmount(totalOf(first) + move, totalOf(last)));
}

/** A statement's balances and turnover stand around its payments, have no date, and follow from their sums. */
export function* balances(rows: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const [first, last] = [
    rows.findIndex((row) => row.hasDate),
    rows.findLastIndex((row) => row.hasDate),
  ];
  const hasAmount = ({ amounts }: RowFacts): boolean => amounts.length > 0;
  const [above, below] = [
    rows.slice(0, Math.max(first, 0)).filter(hasAmount),
    rows.slice(last + 1).filter(hasAmount),
  ];
  if (above.length === 0 || above.length + below.length > MOST_SUMMARY_ROWS) return;
  const sums = sumsOf(rows.filter((row) => row.hasDate));
  const pairs = above.flatMap((opening) =>
    below.flatMap((closing) => (carriesOver(opening, closing, sums) ? [opening, closing] : [])),
  );
  if (pairs.length === 0) return;
  for (const row of [...above, ...below])
    yield pairs.includes(row) || isSum(row, sums)
      ? [row, leftOut('it is a balance or a sum of the other rows')]
      : [row, doubtful('It stands with the balances and has no date, so it may be a sum.')];
}

/** A last row that follows from all the others, whatever it is called and however it looks. */
export function* closingSums(all: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const rows = all.filter(({ amounts }) => amounts.length > 0);
  const [first, last, others] = [rows[0], rows.at(-1), rows.slice(0, -1)];
  if (!first || !last || others.length < 2) return;
  const lacksDate = !last.hasDate && others.every((row) => row.hasDate);
  const lacksFirst = !last.hasFirstColumn && others.every((row) => row.hasFirstColumn);
  const isTelling = new Set(others.map(totalOf)).size >= FEWEST_SUMMED;
  if (lacksDate && lacksFirst && isSum(last, sumsOf(others)))
    yield [last, leftOut('it has no date, and is the sum of the other rows')];
  else if ((lacksDate || lacksFirst || isTelling) && isSum(last, sumsOf(others)))
    yield [
      last,
      doubtful(
        'It is the sum of the rows above, so it may be a total, or the first and the last may be balances.',
      ),
    ];
  else if (
    isTelling &&
    others.length > FEWEST_SUMMED &&
    carriesOver(first, last, sumsOf(others.slice(1)))
  )
    for (const row of [first, last])
      yield [
        row,
        doubtful('The last row follows from the first and those between, so both may be balances.'),
      ];
}

function whyOdd(row: RowFacts, usual: Record<'amount' | 'date', boolean>): string | undefined {
  const lacksAmount = usual.amount && row.amounts.length === 0;
  if (lacksAmount && (!row.hasFirstColumn || (row.texts === 1 && (usual.date || row.isApart))))
    return 'It lacks the amount and more of what the other rows have, so it may be a heading, a note or the rest of the row above.';
  return usual.date && !row.hasDate && !row.hasFirstColumn
    ? 'It lacks the first column and the date that the other rows have, so it may be a balance or a note.'
    : undefined;
}

/** Rows that lack two things which every other row has. A record may well lack one. */
export function* oddShapes(rows: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const isWhole = (row: RowFacts): boolean =>
    row.hasFirstColumn && (row.texts > 1 || row.amounts.length > 0);
  const whole = rows.filter(isWhole);
  if (whole.length === 0) return;
  const usual = {
    amount: whole.every(({ amounts }) => amounts.length > 0),
    date: whole.every(({ hasDate }) => hasDate),
  };
  for (const row of rows) {
    const isAlone = whole.length === 1 && row.hasFirstColumn;
    const why = isWhole(row) || isAlone ? undefined : whyOdd(row, usual);
    if (why !== undefined) yield [row, doubtful(why)];
  }
}
