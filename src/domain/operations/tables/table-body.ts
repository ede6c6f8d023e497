import type { Json } from '../../base/json.js';
import type { Line } from '../../ports/tables.js';
import { isBlankCell } from './blank-cells.js';
import { isUnit, type Columns } from './columns.js';
import { outlineGroups, unmarkedGroups } from './group-rows.js';
import { countsColumns, namesIn, repeatOf } from './header-rows.js';
import { balances, closingSums, oddShapes } from './odd-rows.js';
import { totals } from './report-lines.js';
import {
  doubtful,
  FactReader,
  leftOut,
  type RowFacts,
  type RowRule,
  type Verdict,
} from './row-facts.js';
import type { NumberHabits } from './typed-numbers.js';
export interface TableRow extends Line {
  keys: string[];
  /** Why it may be no record. Such a row is refused. */
  doubt?: string;
}

export interface Layout extends NumberHabits {
  names: string[];
  /** The header's one or two rows, as typed. */
  headerRows: string[][];
  isWorkbook: boolean;
  /** The caller says that the table has no totals, balances or headings. */
  isAllRecords: boolean;
}

/** The surest go first, so that what they find does not spoil the sums of the next. */
const RULES: RowRule[] = [outlineGroups, balances, unmarkedGroups, totals, closingSums, oddShapes];

const isFence = ([first, ...rest]: Json[]): boolean =>
  typeof first === 'string' && /^(?:```|~~~)\w*$/.test(first) && rest.every(isBlankCell);

const isRule = (cells: Json[]): boolean =>
  cells.every(
    (cell) => cell === null || (typeof cell === 'string' && /^[-–—=_*:+|\s]*$/.test(cell)),
  );

/** Tells the rows under a header that are no records, or may be none. */
export class TableBody {
  private readonly repeats: ((cells: Json[]) => boolean)[];
  private isUnderHeader = true;
  private isAfterFence = false;

  constructor(
    private readonly layout: Layout,
    private readonly columns: Columns,
  ) {
    this.repeats = layout.headerRows.map((names) => repeatOf(names, columns));
  }

  /** By the row's number. A row is judged beside all the others, so the lines are read to their end. */
  async verdictsOn(lines: AsyncIterable<Line>): Promise<Map<number, Verdict>> {
    const { names, isAllRecords } = this.layout;
    const reader = new FactReader(
      names,
      names.map((name) => this.columns.mayBeSummed(name)),
      this.layout,
    );
    const [verdicts, facts] = [new Map<number, Verdict>(), new Array<RowFacts>()];
    for await (const line of lines) {
      const reason = this.whyNoData(line);
      this.isUnderHeader &&= reason !== undefined;
      if (reason !== undefined) verdicts.set(line.number, leftOut(reason));
      else if (isAllRecords) continue;
      else if (this.isAfterFence)
        verdicts.set(line.number, doubtful('It stands after the closing code fence.'));
      else facts.push(reader.read(line));
    }
    for (const rule of RULES)
      for (const [{ number }, verdict] of rule(facts.filter((row) => !verdicts.has(row.number))))
        verdicts.set(number, verdict);
    return verdicts;
  }

  private whyNoData({ cells }: Line): string | undefined {
    const { names, isWorkbook } = this.layout;
    if (!isWorkbook && isFence(cells)) {
      this.isAfterFence = !this.isUnderHeader;
      return 'it is a code fence';
    }
    if (this.repeats.some((repeats) => repeats(cells))) {
      [this.isUnderHeader, this.isAfterFence] = [true, false];
      return 'it repeats the header';
    }
    if (isRule(cells)) return 'it is only a line';
    if (isWorkbook && cells.slice(0, names.length).every(isBlankCell))
      return 'it has only a note beside the table';
    if (!this.isUnderHeader) return undefined;
    if (this.givesUnits(cells)) return 'it gives the units of the columns';
    return this.numbersColumns(cells) ? 'it numbers the columns' : undefined;
  }

  private givesUnits(cells: Json[]): boolean {
    const filled = [...namesIn(cells).entries()].filter(([, text]) => text !== '');
    const isOverAmounts = (at: number): boolean =>
      this.columns.mayBeSummed(this.layout.names[at] ?? '');
    // A dash stands for a column with no unit.
    const fits = ([at, text]: [number, string]): boolean =>
      /^[-–—]$/.test(text) || (isUnit(text) && isOverAmounts(at));
    return filled.length > 0 && filled.every(fits);
  }

  /** A record may be 1, 2 as well, but hardly with a digit for its name. */
  private numbersColumns(cells: Json[]): boolean {
    const { names } = this.layout;
    if (!countsColumns(cells, names)) return false;
    const fields = names.flatMap((name) => this.columns.slotOf(name)?.name ?? []);
    const isNamed = fields.includes('title') || fields.includes('name');
    return isNamed || (namesIn(cells).filter(Boolean).length > 3 && !fields.includes('id'));
  }
}
