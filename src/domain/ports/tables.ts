import type { Json } from '../base/json.js';
import type { Bytes, Upload } from './files-api.js';

export type TableFormat = 'csv' | 'workbook' | 'json' | 'jsonl';

export interface TableSource {
  format: TableFormat;
  file: Upload;
  delimiter?: string | undefined;
  encoding?: string | undefined;
}

export interface Line {
  /** As a spreadsheet numbers its rows; in JSON, the place of the record. */
  number: number;
  /** A spreadsheet's date is text here, with the year first. */
  cells: Json[];
  /** In JSON each record names its own cells. */
  keys?: string[];
  /** By column, a number or a date as its format shows it, where that differs from the cell. */
  shown?: Record<number, string>;
  /** By column, the address that a cell links to. */
  links?: Record<number, string>;
  /** The columns whose cell is an error such as #N/A, or a formula that has no result. */
  failed?: number[];
  /** The sheet hides this row, or a filter does. */
  isHidden?: boolean;
  /** How many outline groups it is inside. */
  level?: number;
}

/** One way to read a file: a sheet of a workbook, or text split at one delimiter. */
export interface TableReading {
  /** The sheet's name or the delimiter. */
  name: string;
  /** Its number formats, hidden rows, groups and links cannot be known. */
  lacksFormats?: boolean;
  /** From the start each time. */
  lines(): AsyncIterable<Line>;
}

export interface TableLayout {
  format: 'csv' | 'xlsx' | 'jsonl';
  columns: string[];
  delimiter: string;
  /** By place, for a workbook. */
  formats?: (ColumnFormat | undefined)[] | undefined;
}

/** Numbers with so many places, ISO times to be shown in a zone, or dates that have a time of day. */
export type ColumnFormat = { places: number } | { zone: string } | 'minutes';

export interface Sheet extends Pick<TableLayout, 'columns' | 'formats'> {
  name: string;
  /** A last row, with the sums of some columns. */
  totals?: { label: string; sums: (number | undefined)[] } | undefined;
  pages: AsyncIterable<Cell[][]>;
  /** Its pages are asked for after those of the other sheets, wherever it stands. */
  isWrittenLast?: boolean;
}

/** A `Date` stands for a day, or for what a clock shows, in UTC. */
export type Cell = Json | Date;

export interface Tables {
  /** With no `delimiter`, text has a reading for each usual one. */
  read(source: TableSource): Promise<TableReading[]>;
  /** Text stays text, whatever it starts with. */
  write(layout: TableLayout, pages: AsyncIterable<Cell[][]>): Bytes;
  writeWorkbook(sheets: Sheet[]): Bytes;
}
