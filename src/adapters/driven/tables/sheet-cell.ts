import { dateToSerial } from 'hucre';
import type { Cell, CellValue } from 'hucre/xlsx';
import { format as formatted } from 'numfmt';

type Scalar = string | number | boolean;

export interface SheetCell {
  value: Scalar;
  /** A number or a date as its format shows it. */
  shown?: string | undefined;
}

/** Excel shows these as the viewer's system says, so the file does not tell how they look. */
const SYSTEM_DATE = /^m\/d\/yyyy( h:mm)?$|\[\$-(F[48]00|x-sys\w+)\]/i;
/** These cut a long number, such as a phone's, to its first digits. */
const CUTS_DIGITS = /^(General|@)$|E[+-]0/i;
const ELAPSED = /\[(h+|m+|s+)\]/i;
const SHOWS_MILLISECONDS = /s\.0/i;

const codesOf = (format: string): string => format.replace(/"[^"]*"|[\\_*]./g, '');

/** Nothing where the format is broken, hides the number or cannot hold it. */
function shownAs(format: string, number: number): string | undefined {
  const text = formatted(format, number, { throws: false, invalid: '', nbsp: false }).trim();
  return /^#*$/.test(text) ? undefined : text;
}

/** These two formats mean another value than the one that is kept, whatever the field. */
function numberValue(number: number, format: string): Scalar {
  if (/^00+$/.test(format) && Number.isSafeInteger(number) && number >= 0)
    return String(number).padStart(format.length, '0');
  return codesOf(format).includes('%') ? `${Number((number * 100).toPrecision(15))}%` : number;
}

function numberCell(number: number, format = 'General'): SheetCell {
  const shown = CUTS_DIGITS.test(codesOf(format)) ? undefined : shownAs(format, number);
  return { value: numberValue(number, format), shown };
}

/** A sheet's times have no zone. They come as UTC, and a hair off, since they are kept as fractions. */
function timeText(time: Date, format: string): string {
  if (SHOWS_MILLISECONDS.test(codesOf(format))) return time.toISOString().slice(0, -1);
  const rounded = new Date(Math.round(time.getTime() / 1000) * 1000);
  return rounded.toISOString().slice(0, -5).replace('T00:00:00', '');
}

function timeCell(time: Date, format: string | undefined, is1904: boolean): SheetCell {
  const serial = dateToSerial(time, is1904);
  if (Number.isNaN(serial)) return { value: '#NUM!' };
  // Programs disagree on which day a negative number is.
  if (serial < 0) return { value: serial };
  const isSpan = serial < 1 || ELAPSED.test(codesOf(format ?? ''));
  const value = isSpan
    ? formatted('[hh]:mm:ss', serial).replace(/:00$/, '')
    : timeText(time, format ?? '');
  if (format === undefined || SYSTEM_DATE.test(format)) return { value };
  return { value, shown: shownAs(format, isSpan ? serial : dateToSerial(time)) };
}

export function sheetCell(value: CellValue, details: Cell | undefined, is1904: boolean): SheetCell {
  if (value instanceof Date) return timeCell(value, details?.style?.numFmt, is1904);
  if (typeof value === 'number') return numberCell(value, details?.style?.numFmt);
  // Scripts save formulas with no result, and such a cell is not an empty one.
  return { value: value ?? (details?.formula === undefined ? '' : `=${details.formula}`) };
}

/** A link to a place in the workbook is no address. For the tooltip, see `mendWorkbook`. */
export function linkOf(details: Cell | undefined): string | undefined {
  const { target, location, tooltip: fragment } = details?.hyperlink ?? {};
  if (target && !location) return fragment ? `${target}#${fragment}` : target;
  const typed = /^HYPERLINK\(\s*"((?:[^"]|"")+)"\s*[,)]/i.exec(details?.formula ?? '')?.[1];
  return typed?.startsWith('#') ? undefined : typed?.replaceAll('""', '"');
}
