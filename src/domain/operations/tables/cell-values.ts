import { hasCode, invalidArgument, type SuppaError } from '../../base/errors.js';
import { assertJson, parseJsonText } from '../../base/json-text.js';
import type { Json } from '../../base/json.js';
import { fold } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { textsOf } from '../../core/read/titles.js';
import { plainValue } from '../../core/write/plain-values.js';
import { isNumber, isOpaque, isTime, isWholeNumber } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import { readAmount } from './currencies.js';
import { fullYear, withMonthAsNumber } from './month-names.js';
import { asShown, groupingSignIn, readTypedNumber, type NumberHabits } from './typed-numbers.js';

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;

export interface Habits extends NumberHabits {
  dateOrder?: (typeof DATE_ORDERS)[number] | undefined;
}

const TRUTHS = new Map([
  ...'true yes y t 1 + x checked ✓ ✔ ☑ ✅ так т істина да истина'
    .split(' ')
    .map((word) => [word, true] as const),
  ...'false no n f 0 - – — unchecked ☐ ✗ ні н хибність нет ложь'
    .split(' ')
    .map((word) => [word, false] as const),
]);

const NUMERIC_DATE = /^(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})(?=$|[\sT,])/;
const TWELVE_HOURS = /(\d{1,2})(:\d\d(?::\d\d)?)\s*([ap])\.?m\.?(?=$|\s*[z+-])/i;
const NAMED_OFFSET = /\s*\(?(?:gmt|utc)(?:([+-])(\d\d?)(?::?(\d\d))?)?\)?$/i;
/** Dates that an order would settle: with a short year, or with either part a possible month. */
const OPEN_DATE =
  /^(?:\d\d?[-./]\d\d?[-./]\d\d?|(?:0?\d|1[0-2])[-/](?:0?\d|1[0-2])[-/]\d{4})(?!\d)/;
/** With dots, the day always comes first. */
const SLASHED_DATE = /^\s*(\d\d?)([-/])(\d\d?)\2\d{4}(?!\d)/;
/** Not read as a date: spreadsheets count days from 1900 or from 1904, and the number does not say which. */
const DAY_NUMBER = /^\d{5}(?:[.,]\d+)?$/;
const YEAR_WORD = /(?<=\d{4})\s*р(?:оку|\.)?(?=$|[\s,])/;
const BOTH_SIGNS = new Set(['.', ',']);
const MOST_REMEMBERED = 5000;

/** Whether an export writes some truth or number just so. */
export function isJsonWord(text: string): boolean {
  const plain = text.replace(',', '.');
  const isNumeral = Number.isFinite(Number(plain)) && String(Number(plain)) === plain;
  return isNumeral || text === 'true' || text === 'false';
}

export const failedFormula = (cell: Json): SuppaError =>
  invalidArgument(
    `${quote(cell)} is a formula's error, or a formula saved with no result.`,
    'Correct or empty the cell in a spreadsheet, and save the file again.',
  );

export const isSlashedDate = (cell: Json | undefined): boolean =>
  typeof cell === 'string' && SLASHED_DATE.test(cell);

/** The order that a date such as 15/12/2026 can only have. */
function orderShownBy(text: string): Habits['dateOrder'] {
  const [, first, , second] = SLASHED_DATE.exec(text) ?? [];
  return Number(first) > 12 ? 'dmy' : Number(second) > 12 ? 'mdy' : undefined;
}

/** Puts the year first where the order of the file's dates is known. */
function inOrder(text: string, order: Habits['dateOrder']): string {
  const [date = '', first = '', , second = '', third = ''] = NUMERIC_DATE.exec(text) ?? [];
  if (date === '' || first.length === 4 || !order) return text;
  const [year = '', month, day] = {
    dmy: [third, second, first],
    mdy: [third, first, second],
    ymd: [first, second, third],
  }[order];
  return [fullYear(year), month, day].join('-') + text.slice(date.length);
}

/** `(GMT+2)` as `+02:00`. */
function withIsoOffset(text: string): string {
  return text.replace(
    NAMED_OFFSET,
    (_all, sign: string | undefined, hours: string | undefined, minutes: string | undefined) =>
      sign === undefined ? 'Z' : `${sign}${(hours ?? '').padStart(2, '0')}:${minutes ?? '00'}`,
  );
}

function onWholeClock(text: string): string {
  return text.replace(
    TWELVE_HOURS,
    (_all, hour: string, rest: string, half: string) =>
      `${(Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0)}${rest}`,
  );
}

/** Reads the cells of one file by the type of their field. Relations are for `RelatedIds`. */
export class CellValues {
  /** Dates repeat, and are slow to read. */
  private readonly times = new Map<string, Json>();
  private readonly groupingSigns = new Map<FieldSchema, Set<string>>();
  private readonly dateOrders = new Map<FieldSchema, Set<Habits['dateOrder']>>();
  private readonly currencies = new Map<FieldSchema, string>();

  constructor(
    private readonly context: ReadContext,
    private readonly habits: Habits,
  ) {}

  /** A column's clear dates settle its others. Give all of its cells, since a late one may disagree. */
  learnDate(field: FieldSchema, cell: Json | undefined): void {
    const order = typeof cell === 'string' ? orderShownBy(cell) : undefined;
    if (order) this.dateOrders.set(field, new Set(this.dateOrders.get(field)).add(order));
  }

  /** A column's clear numbers show whether the delimiter's hint can be trusted for its others. */
  learn(field: FieldSchema, cell: Json | undefined): void {
    if (typeof cell !== 'string') return;
    const sign = isNumber(field) ? groupingSignIn(readAmount(cell)?.digits ?? cell) : undefined;
    if (sign)
      this.groupingSigns.set(field, (this.groupingSigns.get(field) ?? new Set<string>()).add(sign));
  }

  read(field: FieldSchema, cell: Json): Promise<Json> | Json {
    if (isTime(field) && DAY_NUMBER.test(textsOf(cell)[0] ?? ''))
      throw invalidArgument(
        `${textsOf(cell).join()} looks like a spreadsheet's number for a day, which has lost its date format.`,
        'Format the column as a date, and save the file again.',
      );
    if (typeof cell === 'string' && isTime(field)) return this.time(field, cell.trim());
    return plainValue(this.context, field, this.typed(field, cell), {});
  }

  private typed(field: FieldSchema, cell: Json): Json {
    if (field.type === 'boolean')
      return TRUTHS.get(fold(textsOf(cell)[0] ?? '').replace('\uFE0F', '')) ?? cell;
    if (typeof cell === 'boolean' && field.type === 'text') return String(cell);
    if (typeof cell === 'number' && ['text', 'integer'].includes(field.type)) return asShown(cell);
    if (typeof cell !== 'string') return cell;
    if (isNumber(field) && !field.isList) return this.number(field, cell);
    // Delimited text has no other way to hold a number or a truth.
    if (field.type === 'json' && this.habits.delimiter !== undefined && isJsonWord(cell))
      return cell === 'true' || (cell !== 'false' && Number(cell.replace(',', '.')));
    if (!(isOpaque(field) || field.isList) || !/^\s*([[{]|".*"\s*$)/s.test(cell)) return cell;
    const value = parseJsonText(cell, 'The value');
    assertJson(value, 'The value');
    return value;
  }

  /** A field holds bare numbers, so amounts in two currencies would add up to nonsense. */
  private withoutCurrency(field: FieldSchema, text: string): string {
    const amount = readAmount(text);
    if (!amount) return text;
    const first = this.currencies.get(field) ?? amount.currency;
    this.currencies.set(field, first);
    if (first === amount.currency) return amount.digits;
    throw invalidArgument(
      `${quote(text)} is in ${amount.currency}, and an earlier row in ${first}.`,
      'Convert the column to one currency.',
    );
  }

  private number(field: FieldSchema, typed: string): Json {
    const text = this.withoutCurrency(field, typed);
    const isWhole = isWholeNumber(field);
    const digits = text.replace(/%\s*$/, '');
    const doubted = isWhole ? BOTH_SIGNS : this.groupingSigns.get(field);
    const number = readTypedNumber(digits, { ...this.habits, doubted });
    if (number === undefined) return text;
    if (digits === text || isWhole || field.definition.maxValue === 100) return number;
    throw invalidArgument(
      `${quote(text)} can mean ${number} or ${asShown(number / 100)}.`,
      'Write the one that is meant, with no percent sign or format.',
    );
  }

  /** A column that shows both orders settles nothing. */
  private orderOf(field: FieldSchema, text: string): Habits['dateOrder'] {
    const [order, ...others] = this.dateOrders.get(field) ?? [];
    const isSettled = others.length === 0 && SLASHED_DATE.test(text);
    return this.habits.dateOrder ?? (isSettled ? order : undefined);
  }

  private async time(field: FieldSchema, text: string): Promise<Json> {
    const key = `${field.name} ${text}`;
    const known = this.times.get(key);
    if (known !== undefined) return known;
    const spelt = onWholeClock(
      inOrder(
        withMonthAsNumber(withIsoOffset(text.replace(YEAR_WORD, ''))),
        this.orderOf(field, text),
      ),
    );
    const value = await plainValue(this.context, field, spelt, {}).catch((error: unknown) => {
      const isOpen =
        hasCode(error, 'invalid_argument') && !this.habits.dateOrder && OPEN_DATE.test(spelt);
      throw isOpen ? invalidArgument(error.message, 'Give date_order: dmy, mdy or ymd.') : error;
    });
    if (this.times.size < MOST_REMEMBERED) this.times.set(key, value);
    return value;
  }
}
