import { columnOf } from '../../../domain/base/text/column-letters.js';
import { numberCell, type NumberFormat, type SheetCell } from './sheet-cell.js';
import type { SheetRow } from './sheet-lines.js';
import { readInPieces, readXml, type Attributes, type XmlReader } from './xml-parts.js';

const MOST_SPANNED = 1_000_000;

/** What the sheets of a workbook share. */
export interface Book {
  strings: string[];
  /** By a cell's style. */
  formats: NumberFormat[];
  is1904: boolean;
}

/** What a range gives to the cells of one column, from its first row on. */
type Span = { column: number; lastRow: number; link?: string };

const rowOf = (reference: string): number => Number(reference.replace(/^\D+/, ''));

export const isOn = (flag: string | undefined): boolean => flag === '1' || flag === 'true';

export const relationIdIn = (attributes: Attributes): string =>
  Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1] ?? '';

/** XLSX spells a control character as `_x000D_`. */
export const unescaped = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/_x([\da-f]{4})_/gi, (_all, code: string) => String.fromCharCode(parseInt(code, 16)));

/** Merged cells and links, by their first row. They stand after the rows, so they are read first. */
export async function spansIn(
  xml: Buffer,
  addresses: Map<string, string>,
): Promise<Map<number, Span[]>> {
  const spans = new Map<number, Span[]>();
  let room = MOST_SPANNED;
  await readXml(xml.subarray(xml.lastIndexOf('sheetData>') + 1), {
    open(tag, attributes) {
      const [first = '', last = first] = attributes.ref?.split(':') ?? [];
      const address = tag === 'hyperlink' ? addresses.get(relationIdIn(attributes)) : undefined;
      if (!address && (tag !== 'mergeCell' || rowOf(first) === rowOf(last))) return;
      const link = address && attributes.location ? `${address}#${attributes.location}` : address;
      const starting = spans.get(rowOf(first)) ?? [];
      for (let column = columnOf(first); column <= columnOf(link ? last : first); column += 1) {
        if ((room -= 1) < 0) throw new Error('its links and merged cells cover too many cells');
        starting.push({ column, lastRow: rowOf(last), ...(link && { link }) });
      }
      spans.set(rowOf(first), starting);
    },
  });
  return spans;
}

type OpenCell = {
  column: number;
  type: string | undefined;
  style: number;
  text: string;
  formula?: string;
  hasValue?: boolean;
};

function cellOf({ type, style, text, formula, hasValue }: OpenCell, book: Book): SheetCell {
  // Scripts save formulas with no result, and such a cell is not an empty one.
  const isEmptyText = (type === 'str' && hasValue === true) || type === 'inlineStr';
  if (text === '' && !isEmptyText) return { value: `=${formula ?? ''}`, hasFailed: true };
  if (type === 's') {
    const value = book.strings[Number(text)];
    if (value === undefined) throw new Error('the text of its cells is missing');
    return { value };
  }
  if (type === 'str' || type === 'inlineStr') return { value: unescaped(text) };
  if (type === 'e') return { value: text, hasFailed: true };
  if (type === 'b') return { value: isOn(text.toLowerCase()) };
  const number = Number(text);
  return Number.isNaN(number)
    ? { value: text }
    : numberCell(number, book.formats[style], book.is1904);
}

/** A link to a place in the workbook is no address. */
function linkInFormula(formula = ''): string | undefined {
  const typed = /^HYPERLINK\(\s*"((?:[^"]|"")+)"\s*[,)]/i.exec(formula)?.[1];
  return typed?.startsWith('#') ? undefined : typed?.replaceAll('""', '"');
}

class SheetReader implements XmlReader {
  readonly rows: SheetRow[] = [];
  private row: SheetRow = { number: 0, cells: new Map() };
  private cell: OpenCell = { column: -1, type: undefined, style: 0, text: '' };
  private inside: string | undefined;
  private isInPhonetics = false;
  private readonly links = new Map<number, Span>();

  constructor(
    private readonly book: Book,
    private readonly spans: Map<number, Span[]>,
  ) {}

  open(tag: string, { r, t, s, hidden, ht, outlineLevel }: Attributes): void {
    this.inside = tag;
    if (tag === 'c') {
      const column = r ? columnOf(r) : this.cell.column + 1;
      this.cell = { column, type: t, style: Number(s ?? 0), text: '' };
    } else if (tag === 'row') {
      const number = r ? Number(r) : this.row.number + 1;
      const isHidden = isOn(hidden) || ht === '0';
      this.row = { number, cells: new Map(), isHidden, level: Number(outlineLevel ?? 0) };
      this.cell.column = -1;
    } else if (tag === 'f') this.cell.formula = '';
    else if (tag === 'v') this.cell.hasValue = true;
    else if (tag === 'rPh') this.isInPhonetics = true;
  }

  text(text: string): void {
    if (this.inside === 'f') this.cell.formula = (this.cell.formula ?? '') + text;
    else if (this.inside === 'v' || (this.inside === 't' && !this.isInPhonetics))
      this.cell.text += text;
  }

  close(tag: string): void {
    this.inside = undefined;
    if (tag === 'rPh') this.isInPhonetics = false;
    if (tag === 'row') this.endRow();
    const { column, text, formula } = this.cell;
    if (tag !== 'c' || (text === '' && formula === undefined)) return;
    const cell = cellOf(this.cell, this.book);
    if (formula) cell.link = linkInFormula(formula);
    // Formatting alone stretches a sheet, so only a cell that holds something counts.
    if (cell.value !== '') this.row.cells.set(column, cell);
  }

  private endRow(): void {
    const { number, cells } = this.row;
    for (const span of this.spans.get(number) ?? []) {
      const cell = cells.get(span.column);
      if (span.link) this.links.set(span.column, span);
      else if (cell) cell.height = span.lastRow - number + 1;
    }
    for (const [column, cell] of this.links.size > 0 ? cells : []) {
      const span = this.links.get(column);
      if (span && span.lastRow >= number) cell.link = span.link;
    }
    if (cells.size > 0) this.rows.push(this.row);
  }
}

export async function* xlsxRows(
  xml: Buffer,
  book: Book,
  spans: Map<number, Span[]>,
): AsyncGenerator<SheetRow> {
  const reader = new SheetReader(book, spans);
  const pieces = readInPieces(xml, reader);
  while (!(await pieces.next()).done) yield* reader.rows.splice(0);
}
