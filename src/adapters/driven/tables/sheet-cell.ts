import { dateToSerial, serialToDate } from 'hucre';
import { format as formatted, isDateFormat } from 'numfmt';

type Scalar = string | number | boolean;

export interface SheetCell {
  value: Scalar;
  /** A number or a date as its format shows it. */
  shown?: string | undefined;
  link?: string | undefined;
  /** `value` is an error such as #N/A, or a formula that has no result. */
  hasFailed?: boolean;
  /** How many rows it is merged over. */
  height?: number | undefined;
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

export const asPercent = (number: number): string => `${Number((number * 100).toPrecision(15))}%`;

/** These two formats mean another value than the one that is kept, whatever the field. */
function numberValue(number: number, format: string): Scalar {
  if (/^00+$/.test(format) && Number.isSafeInteger(number) && number >= 0)
    return String(number).padStart(format.length, '0');
  return codesOf(format).includes('%') ? asPercent(number) : number;
}

/** A sheet's times have no zone. They come as UTC, and a hair off, since they are kept as fractions. */
export function timeText(time: Date, hasMilliseconds: boolean): string {
  if (hasMilliseconds) return time.toISOString().slice(0, -1);
  const rounded = new Date(Math.round(time.getTime() / 1000) * 1000);
  return rounded.toISOString().slice(0, -5).replace('T00:00:00', '');
}

export function timeCell(time: Date, format: string | undefined, is1904: boolean): SheetCell {
  const serial = dateToSerial(time, is1904);
  if (Number.isNaN(serial)) return { value: '#NUM!' };
  // Programs disagree on which day a negative number is.
  if (serial < 0) return { value: serial };
  const isSpan = serial < 1 || ELAPSED.test(codesOf(format ?? ''));
  const value = isSpan
    ? formatted('[hh]:mm:ss', serial).replace(/:00$/, '')
    : timeText(time, SHOWS_MILLISECONDS.test(codesOf(format ?? '')));
  if (format === undefined || SYSTEM_DATE.test(format)) return { value };
  return { value, shown: shownAs(format, isSpan ? serial : dateToSerial(time)) };
}

export type NumberFormat = {
  code: string;
  isTime: boolean;
  isPlain: boolean;
  known: Map<number, SheetCell>;
};

/** Dates repeat, and are slow to spell. */
const MOST_REMEMBERED = 1000;

export function numberFormat(code: string): NumberFormat {
  const isPlain = CUTS_DIGITS.test(codesOf(code));
  try {
    return {
      code,
      isPlain,
      known: new Map(),
      isTime: !isPlain && (isDateFormat(code) || SYSTEM_DATE.test(code)),
    };
  } catch {
    return { code, isPlain, known: new Map(), isTime: false };
  }
}

export function numberCell(
  number: number,
  format: NumberFormat | undefined,
  is1904: boolean,
): SheetCell {
  if (!format || format.isPlain) return { value: number };
  const { code, isTime, known } = format;
  if (!isTime) return { value: numberValue(number, code), shown: shownAs(code, number) };
  const cell = known.get(number) ?? timeCell(serialToDate(number, is1904), code, is1904);
  if (known.size < MOST_REMEMBERED) known.set(number, cell);
  return { ...cell };
}
