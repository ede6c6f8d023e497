import { invalidArgument } from '../../../domain/base/errors.js';
import { columnLetters } from '../../../domain/base/text/column-letters.js';
import type { Cell, ColumnFormat, Sheet } from '../../../domain/ports/tables.js';
import { fitsSheet, SheetTimes } from './sheet-times.js';
import { DAY_FORMAT, MINUTES_FORMAT, SHEET_NAMESPACE, type XlsxStyles } from './xlsx-styles.js';

const [LONGEST_CELL, MOST_ROWS] = [32_767, 1_048_575];
/** An import reads milliseconds only from a cell that shows them. */
const TIME_FORMAT = 'yyyy-mm-dd hh:mm:ss.000';
/** In characters. The narrowest still holds a date or a sum, which Excel would show as ####. */
const [NARROWEST, WIDEST, PADDING] = [12, 60, 3];
/** Excel's number for 1 January 1970. */
const [EPOCH_DAY, DAY_MS] = [25_569, 86_400_000];

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
};

/** XML cannot hold a control character, so XLSX spells it _x0001_, and text that looks like that needs an escape. */
export const xmlText = (text: string): string =>
  text.replace(
    /[&<>"\uFFFE\uFFFF\p{Cs}]|[^\P{Cc}\t\n\x7F-\x9F]|_(?=[xX][\da-fA-F]{4}_)/gu,
    (sign) =>
      ENTITIES[sign] ?? `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

function textCell(place: string, text: string, style = 0): string {
  if (text.length <= LONGEST_CELL)
    return `<c r="${place}" s="${style}" t="inlineStr"><is><t xml:space="preserve">${xmlText(text)}</t></is></c>`;
  throw invalidArgument(
    `A value has ${text.length} characters, and an XLSX cell holds ${LONGEST_CELL}.`,
    'Export to .csv, or leave that field out.',
  );
}

class ColumnWriter {
  private readonly clock: SheetTimes | undefined;
  private readonly places: number | undefined;
  private readonly numberFormat: string | undefined;
  private readonly styleOf: Record<'number' | 'date', number>;

  constructor(
    readonly letters: string,
    private readonly format: ColumnFormat | undefined,
    private readonly styles: XlsxStyles,
  ) {
    const { zone, places }: { zone?: string; places?: number } =
      typeof format === 'object' ? format : {};
    this.clock = zone === undefined ? undefined : new SheetTimes(zone);
    this.places = places;
    this.numberFormat =
      this.places === undefined ? undefined : `#,##${(0).toFixed(Math.min(this.places, 15))}`;
    const dateFormat = this.clock
      ? TIME_FORMAT
      : format === 'minutes'
        ? MINUTES_FORMAT
        : DAY_FORMAT;
    this.styleOf = {
      number: styles.numberOf('cell', this.numberFormat),
      date: styles.numberOf('date', dateFormat),
    };
  }

  cell(given: Cell, row: number): string {
    const cell = typeof given === 'string' && this.clock ? this.clock.cell(given) : given;
    const place = `${this.letters}${row}`;
    if (cell === null) return '';
    if (typeof cell === 'boolean') return `<c r="${place}" t="b"><v>${Number(cell)}</v></c>`;
    if (typeof cell === 'number')
      return `<c r="${place}" s="${this.styleOf.number}"><v>${cell}</v></c>`;
    if (!(cell instanceof Date))
      return textCell(place, typeof cell === 'string' ? cell : JSON.stringify(cell));
    if (!fitsSheet(cell)) return textCell(place, cell.toISOString().slice(0, 10));
    return `<c r="${place}" s="${this.styleOf.date}"><v>${cell.getTime() / DAY_MS + EPOCH_DAY}</v></c>`;
  }

  /** SUBTOTAL follows the reader's filter. The sum is stored too, for a reader that computes nothing. */
  total(sum: number | undefined, label: string, row: number): string {
    const [place, style] = [
      `${this.letters}${row}`,
      this.styles.numberOf('total', this.numberFormat),
    ];
    if (sum === undefined)
      return label === '' ? `<c r="${place}" s="${style}"/>` : textCell(place, label, style);
    const formula =
      row > 2 ? `<f>SUBTOTAL(109,${this.letters}2:${this.letters}${row - 1})</f>` : '';
    return `<c r="${place}" s="${style}">${formula}<v>${sum}</v></c>`;
  }

  width(cells: Cell[]): number {
    const longest = cells.reduce<number>((most, cell) => Math.max(most, this.lengthOf(cell)), 0);
    const least = this.clock
      ? TIME_FORMAT.length
      : this.format === 'minutes'
        ? 'yyyy-mm-dd hh:mm AM'.length
        : 0;
    return Math.min(Math.max(Math.max(longest, least) + PADDING, NARROWEST), WIDEST);
  }

  private lengthOf(cell: Cell): number {
    if (typeof cell === 'number' && this.places !== undefined)
      return Math.ceil(cell.toFixed(this.places).length * 1.25);
    if (typeof cell === 'string') return this.clock?.cell(cell) instanceof Date ? 0 : cell.length;
    return cell instanceof Date ? 'yyyy-mm-dd'.length : JSON.stringify(cell).length;
  }
}

const FROZEN_HEADER =
  '<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>';
const PAGE_WIDE = '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>';

/** A sheet's XML, a page at a time. It gives the range that its filter covers. */
export async function* sheetXml(sheet: Sheet, styles: XlsxStyles): AsyncGenerator<string, string> {
  const { columns: names, formats = [], totals } = sheet;
  const columns = names.map(
    (_name, at) => new ColumnWriter(columnLetters(at), formats[at], styles),
  );
  const rowOf = (number: number, cellOf: (column: ColumnWriter, at: number) => string): string =>
    `<row r="${number}">${columns.map(cellOf).join('')}</row>`;

  /** Widths stand before the rows, so the first page alone decides them. */
  function start(page: Cell[][]): string {
    const widths = columns.map((column, at) => {
      const width = column.width([
        names[at] ?? '',
        totals?.sums[at] ?? '',
        ...page.map((cells) => cells[at] ?? ''),
      ]);
      return `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`;
    });
    const header = rowOf(1, ({ letters }, at) =>
      textCell(`${letters}1`, names[at] ?? '', styles.numberOf('header')),
    );
    return `<worksheet xmlns="${SHEET_NAMESPACE}">${PAGE_WIDE}${FROZEN_HEADER}<cols>${widths.join('')}</cols><sheetData>${header}`;
  }

  let last = 0;
  for await (const page of sheet.pages) {
    if (last === 0) yield start(page);
    const first = Math.max(last, 1) + 1;
    last = first + page.length - 1;
    if (last > MOST_ROWS)
      throw invalidArgument('A sheet holds about a million rows.', 'Export to .csv.');
    yield page
      .map((cells, place) =>
        rowOf(first + place, (column, at) => column.cell(cells[at] ?? null, first + place)),
      )
      .join('');
  }
  if (last === 0) yield start([]);
  last = Math.max(last, 1);
  const labelAt = totals?.sums.indexOf(undefined);
  if (totals)
    yield rowOf(last + 1, (column, at) =>
      column.total(totals.sums[at], at === labelAt ? totals.label : '', last + 1),
    );
  const range = `A1:${columns.at(-1)?.letters ?? 'A'}${last}`;
  yield `</sheetData><autoFilter ref="${range}"/><pageSetup paperSize="9" fitToHeight="0"/></worksheet>`;
  return range;
}
