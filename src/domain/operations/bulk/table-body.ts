import type { Json } from '../../base/json.js';
import type { Line } from '../../ports/tables.js';
import { isUnit, type Columns } from './columns.js';
import { columnLetters, countsColumns, namesIn, repeatOf } from './header-rows.js';

import { doubtOf, ReportLines } from './report-lines.js';
import type { NumberHabits } from './typed-numbers.js';

export const isBlank = (cell: Json | undefined): boolean =>
  cell == null || (typeof cell === 'string' && cell.trim() === '');

const isFence = ([first, ...rest]: Json[]): boolean =>
  typeof first === 'string' && /^(?:```|~~~)\w*$/.test(first) && rest.every(isBlank);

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
}

/** Sorts the rows under a header into records, doubtful rows and rows to leave out. */
export class TableBody {
  private readonly report: ReportLines;
  private readonly repeats: ((cells: Json[]) => boolean)[];
  private isUnderHeader = true;
  private isAfterFence = false;
  private bareSum: TableRow | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly columns: Columns,
    private readonly leaveOut: (row: number, reason: string) => void,
  ) {
    this.report = new ReportLines(
      layout.names.map((name) => columns.mayBeSummed(name)),
      layout,
    );
    this.repeats = layout.headerRows.map((names) => repeatOf(names, columns));
  }

  /** The rows that are settled once this line is seen. */
  take(line: Line): TableRow[] {
    const row: TableRow = { ...line, keys: this.keysOf(line) };
    const reason = this.whyNoData(line);
    const verdict =
      reason === undefined ? this.report.judge(line) : ({ kind: 'left out', reason } as const);
    if (verdict.kind === 'left out') {
      this.leaveOut(row.number, verdict.reason);
      return [];
    }
    this.isUnderHeader = false;
    if (verdict.kind === 'bare sum') {
      this.end();
      this.bareSum = row;
      return [];
    }
    if (verdict.kind === 'doubtful') return [...this.released(), { ...row, doubt: verdict.reason }];
    if (this.isAfterFence) row.doubt = doubtOf('It stands after the closing code fence.');
    return [...this.released(), row];
  }

  end(): void {
    if (this.bareSum)
      this.leaveOut(this.bareSum.number, 'it has no name and is the sum of rows above');
    this.bareSum = undefined;
  }

  private released(): TableRow[] {
    const held = this.bareSum;
    this.bareSum = undefined;
    const why = 'It has no name and is the sum of rows above, so it may be a subtotal.';
    return held ? [{ ...held, doubt: doubtOf(why) }] : [];
  }

  /** In text a cell beyond the header tells of a stray delimiter. In a sheet it is one more column. */
  private keysOf({ cells }: Line): string[] {
    const { names, isWorkbook } = this.layout;
    if (!isWorkbook || cells.length <= names.length) return names;
    return cells.map((_cell, at) => names[at] ?? `column ${columnLetters(at)}`);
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
    if (isWorkbook && cells.slice(0, names.length).every(isBlank))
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
