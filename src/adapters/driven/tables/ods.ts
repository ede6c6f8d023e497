import { decodeXML } from 'entities';
import { Duration } from 'luxon';
import type { TableReading } from '../../../domain/ports/tables.js';
import { asPercent, timeText, type SheetCell } from './sheet-cell.js';
import { MOST_COLUMNS, sheetLines, type SheetRow } from './sheet-lines.js';
import { readInPieces, type Attributes, type XmlReader } from './xml-parts.js';

const [OPENING, CLOSING] = ['<table:table ', '</table:table>'];
const LONGEST_GAP = 1000;
/** Comments and pictures stand inside a cell, and their words are not its text. */
const ASIDES = ['annotation', 'frame', 'custom-shape'];
const SPACES: Record<string, string | undefined> = { tab: '\t', 'line-break': '\n' };

const countIn = (attribute: string | undefined): number => Math.max(Number(attribute ?? 1) || 1, 1);

/** A time is kept as a fraction, and so is a hair off unless the cell shows its milliseconds. */
function timeIn(typed: string, shown: string): string {
  const time = new Date(`${typed}Z`);
  if (!typed.includes('T') || Number.isNaN(time.getTime())) return typed;
  return timeText(time, /:\d\d[.,]\d/.test(shown));
}

function valueOf(attributes: Attributes, text: string): SheetCell {
  if (attributes['calcext:value-type'] === 'error') return { value: text, hasFailed: true };
  const number = Number(attributes['office:value']);
  switch (attributes['office:value-type']) {
    case 'float':
    case 'currency':
      // A long number, such as a phone's, may be shown cut to its first digits.
      if (/^0\d+$/.test(text) && Number(text) === number) return { value: text };
      return { value: number, shown: /^#*$|\dE[+-]\d/.test(text) ? undefined : text };
    case 'percentage':
      return { value: asPercent(number), shown: text };
    case 'date':
      return { value: timeIn(attributes['office:date-value'] ?? '', text), shown: text };
    case 'time': {
      const span = Duration.fromISO(attributes['office:time-value'] ?? '');
      return {
        value: span.isValid ? span.toFormat('hh:mm:ss').replace(/:00$/, '') : text,
        shown: text,
      };
    }
    case 'boolean':
      return { value: attributes['office:boolean-value'] === 'true' };
    default: {
      // Scripts save formulas with no result, and such a cell is not an empty one.
      const formula = attributes['table:formula']?.replace(/^\w+:/, '');
      const lacksResult = text === '' && !attributes['office:value-type'] && formula !== undefined;
      return lacksResult ? { value: formula, hasFailed: true } : { value: text };
    }
  }
}

class TableReader implements XmlReader {
  /** Each with how often it repeats. */
  readonly rows: [SheetRow, number][] = [];
  private row: SheetRow = { number: 1, cells: new Map() };
  private repeats = 0;
  private column = 0;
  private level = 0;
  private asides = 0;
  private cell:
    { attributes: Attributes; paragraphs: string[]; link?: string | undefined } | undefined;
  private isInParagraph = false;

  open(tag: string, attributes: Attributes): void {
    if (ASIDES.includes(tag)) this.asides += 1;
    if (this.asides > 0) return;
    if (tag === 'table-row-group') this.level += 1;
    else if (tag === 'table-row') this.startRow(attributes);
    else if (tag.endsWith('table-cell')) this.cell = { attributes, paragraphs: [] };
    else if (tag === 'p') this.isInParagraph = this.cell?.paragraphs.push('') !== undefined;
    else if (tag === 's')
      this.text(' '.repeat(Math.min(countIn(attributes['text:c']), LONGEST_GAP)));
    else if (tag === 'a' && this.cell && !attributes['xlink:href']?.startsWith('#'))
      this.cell.link ??= attributes['xlink:href'];
    else this.text(SPACES[tag] ?? '');
  }

  text(text: string): void {
    const paragraphs = this.isInParagraph && this.asides === 0 ? this.cell?.paragraphs : undefined;
    paragraphs?.push((paragraphs.pop() ?? '') + text);
  }

  close(tag: string): void {
    if (this.asides > 0) this.asides -= Number(ASIDES.includes(tag));
    else if (tag === 'p') this.isInParagraph = false;
    else if (tag === 'table-row-group') this.level -= 1;
    else if (tag.endsWith('table-cell')) this.endCell(tag !== 'table-cell');
    else if (tag === 'table-row' && this.row.cells.size > 0)
      this.rows.push([this.row, this.repeats]);
  }

  private startRow(attributes: Attributes): void {
    const isHidden = (attributes['table:visibility'] ?? 'visible') !== 'visible';
    this.row = {
      number: this.row.number + this.repeats,
      cells: new Map(),
      isHidden,
      level: this.level,
    };
    [this.repeats, this.column] = [countIn(attributes['table:number-rows-repeated']), 0];
  }

  private endCell(isCovered: boolean): void {
    const { attributes = {}, paragraphs = [], link } = this.cell ?? {};
    const cell = {
      ...valueOf(attributes, paragraphs.join('\n')),
      link,
      height: Number(attributes['table:number-rows-spanned'] ?? 0),
    };
    const end = this.column + countIn(attributes['table:number-columns-repeated']);
    if (!isCovered && cell.value !== '')
      for (let at = this.column; at < Math.min(end, MOST_COLUMNS + 1); at += 1)
        this.row.cells.set(at, cell);
    if (this.row.cells.size * this.rows.length > 1_000_000)
      throw new Error('its cells repeat too often');
    [this.column, this.cell] = [end, undefined];
  }
}

async function* odsRows(xml: Buffer): AsyncGenerator<SheetRow> {
  const reader = new TableReader();
  const pieces = readInPieces(xml, reader);
  while (!(await pieces.next()).done)
    for (const [row, repeats] of reader.rows.splice(0))
      for (let at = 0; at < repeats; at += 1)
        yield { ...row, number: row.number + at, cells: new Map(row.cells) };
}

/** The library's reader skips the rows of groups and of a printed header, so the sheets are read here. */
export function readOds(content: Buffer): TableReading[] {
  const sheets: TableReading[] = [];
  for (let start = content.indexOf(OPENING); start !== -1;) {
    const closing = content.indexOf(CLOSING, start);
    const end = closing === -1 ? content.length : closing + CLOSING.length;
    const xml = content.subarray(start, end);
    const name = /table:name=(["'])(.*?)\1/.exec(xml.toString('utf8', 0, 1000))?.[2] ?? '';
    sheets.push({ name: decodeXML(name), lines: () => sheetLines(odsRows(xml)) });
    start = content.indexOf(OPENING, end);
  }
  return sheets;
}
