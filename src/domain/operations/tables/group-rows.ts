import { looksLikeItem } from './report-lines.js';
import { doubtful, leftOut, type RowFacts, type Verdict } from './row-facts.js';
import { added, isSameAmount } from './running-sums.js';

const MOST_DEPTH = 3;

const sumsUp = ({ amounts }: RowFacts, sums: number[]): boolean =>
  amounts.some((amount, at) => amount !== 0 && isSameAmount(amount, sums[at] ?? 0));

/** The rows that head an outline group, with the sums of the rows in it that head none. */
function outlineHeads(rows: RowFacts[]): Map<RowFacts, number[]> {
  const heads = new Map<RowFacts, number[]>();
  let open: RowFacts[] = [];
  for (const [at, row] of rows.entries()) {
    open = open.filter(({ level }) => level < row.level);
    if ((rows[at + 1]?.level ?? 0) > row.level) open.push(row);
    else for (const head of open) heads.set(head, added(heads.get(head) ?? [], row.amounts));
  }
  return heads;
}

/** A sheet puts the row of a group above its members or below them. A parent that is no sum stays a record. */
export function* outlineGroups(rows: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const [above = [], below = []] = [rows, rows.toReversed()].map((order) =>
    [...outlineHeads(order)].flatMap(([head, sums]) => (sumsUp(head, sums) ? head : [])),
  );
  for (const head of above.length >= below.length ? above : below)
    yield [head, leftOut('it is the sum of its group of rows')];
}

type Head = { row: RowFacts; members: number };

/** Reads the rows as groups that all have this depth, each under its sum. Nothing, if any row is left over. */
function evenGroups(rows: RowFacts[], column: number, depth: number): Head[] | undefined {
  const heads: Head[] = [];
  let at = 0;
  function amountOfGroup(levels: number): number {
    const row = rows[at++];
    const amount = row?.amounts[column] ?? (row ? 0 : NaN);
    if (!row || levels === 0) return amount;
    let [sum, members] = [0, 0];
    do [sum, members] = [sum + amountOfGroup(levels - 1), members + 1];
    while (!isSameAmount(sum, amount) && at < rows.length && !Number.isNaN(sum));
    heads.push({ row, members });
    return isSameAmount(sum, amount) ? amount : NaN;
  }
  while (at < rows.length) if (Number.isNaN(amountOfGroup(depth))) return undefined;
  return heads;
}

/** The same for groups of any depth, whose rows say less than their members do. */
function sparseGroups(rows: RowFacts[], column: number): Head[] | undefined {
  const [heads, stack] = [new Array<Head>(), new Array<{ amount: number; isHead: boolean }>()];
  const fullest = rows.at(-1)?.texts ?? 0;
  for (const row of rows.toReversed()) {
    const [amount, isHead] = [row.amounts[column] ?? 0, row.texts < fullest];
    let [sum, members] = [0, 0];
    while (isHead && (members === 0 || !isSameAmount(sum, amount))) {
      const member = stack.pop();
      if (!member) return undefined;
      [sum, members] = [sum + member.amount, members + 1];
    }
    if (isHead) heads.push({ row, members });
    stack.push({ amount, isHead });
  }
  return stack.every(({ isHead }) => isHead) ? heads : undefined;
}

/** Small numbers that repeat add up by chance, and so does a single pair. */
function isTelling(heads: Head[], amounts: number[]): boolean {
  const several = heads.filter(({ members }) => members > 1);
  const isEnough = several.length > 1 || several.some(({ members }) => members > 2);
  const isVaried = new Set(amounts).size > Math.min(amounts.length / 2, 20);
  return isEnough && isVaried && several.length * 3 >= heads.length;
}

/** CSV and XLS keep no outline, so there a report's groups show only in their sums. */
export function* unmarkedGroups(all: RowFacts[]): Iterable<[RowFacts, Verdict]> {
  const rows = all.filter(looksLikeItem);
  for (const column of rows[0]?.amounts.keys() ?? []) {
    const depths = Array.from({ length: MOST_DEPTH }, (_none, at) => MOST_DEPTH - at);
    const heads = [
      sparseGroups(rows, column),
      ...depths.map((depth) => evenGroups(rows, column, depth)),
    ].find(
      (found) =>
        found &&
        isTelling(
          found,
          rows.map(({ amounts }) => amounts[column] ?? 0),
        ),
    );
    for (const { row } of heads ?? [])
      yield [row, doubtful('It is the sum of the rows under it, so it may head a group.')];
    if (heads) return;
  }
}
