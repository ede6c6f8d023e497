import Big from 'big.js';
import { inBatches } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import { includesName, isSameName } from '../../base/text/names.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { enumTitles } from '../../core/read/enum-values.js';
import { inLanguage } from '../../core/read/titles.js';
import { decimalPlacesOf } from '../../core/write/same-value.js';
import { isEnum } from '../../platform/field-kinds.js';
import type { SqlValue } from '../../ports/sql.js';
import type { Cell, ColumnFormat, Sheet } from '../../ports/tables.js';
import { distinctName } from './distinct-name.js';
import type { ResultColumn, SqlResult } from './run-sql.js';

const DAY_OR_TIME = /^\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?$/;
const ROWS_AT_ONCE = 1000;

type Shown = { format?: ColumnFormat | undefined; cellOf: (value: string | number) => Cell };

function dateOf(value: string | number): Date | undefined {
  const iso = `${String(value).replace(' ', 'T')}${String(value).length === 10 ? 'T00:00:00' : ''}.000Z`;
  // Date would take 30 February for 2 March.
  return DAY_OR_TIME.test(String(value)) && new Date(iso).toJSON() === iso
    ? new Date(iso)
    : undefined;
}

/** Money has two places. Only a column of small numbers, such as shares, may need more. */
export function placesOf(
  { origin, isDecimal }: ResultColumn,
  values: SqlValue[],
): number | undefined {
  if (origin?.field.type === 'numeric') return decimalPlacesOf(origin.field);
  if (!isDecimal) return undefined;
  const numbers = values.filter((value) => typeof value === 'number');
  const needsMore =
    numbers.every((one) => Math.abs(one) < 10) &&
    numbers.some((one) => Number(one.toFixed(2)) !== one);
  return needsMore ? 4 : 2;
}

async function shownAs(
  context: ReadContext,
  column: ResultColumn,
  values: SqlValue[],
  isForPeople: boolean,
): Promise<Shown> {
  const field = isForPeople ? column.origin?.field : undefined;
  if (field && isEnum(field)) {
    const titles = await enumTitles(context, field);
    return { cellOf: (value) => titles.get(String(value)) ?? value };
  }
  if (field?.type === 'boolean') {
    const words = context.language === 'uk' ? ['Ні', 'Так'] : ['No', 'Yes'];
    return { cellOf: (value) => words[Number(value)] ?? value };
  }
  const places = placesOf(column, values);
  if (places !== undefined || column.isText)
    return { format: places === undefined ? undefined : { places }, cellOf: (value) => value };
  const hasTimes = values.some(
    (value) => typeof value === 'string' && value.length > 10 && dateOf(value),
  );
  return { format: hasTimes ? 'minutes' : undefined, cellOf: (value) => dateOf(value) ?? value };
}

export const headerOf = ({ language }: ReadContext, { name, origin }: ResultColumn): string =>
  (origin?.isRenamed === false ? inLanguage(origin.field.title, language) : undefined) ?? name;

function totalsOf({ columns, rows }: SqlResult, names: string[]): (number | undefined)[] {
  const all = columns.map(({ name }) => name);
  const stranger = names.find((name) => !includesName(all, name));
  if (stranger !== undefined)
    throw invalidArgument(
      `totals names ${quote(stranger)}, which the query does not select.`,
      `Use: ${all.join(', ')}.`,
    );
  return all.map((name, at) => {
    if (!names.some((one) => isSameName(one, name))) return undefined;
    const add = (sum: Big, row: SqlValue[]): Big => {
      const value = row[at];
      if (typeof value !== 'string') return sum.plus(value ?? 0);
      throw invalidArgument(
        `totals: ${quote(name)} holds text, such as ${quote(value)}.`,
        'Leave it out of totals.',
      );
    };
    return rows.reduce(add, new Big(0)).toNumber();
  });
}

export async function* pagesOf<Item>(
  rows: SqlValue[][],
  cellsOf: (row: SqlValue[]) => Item,
): AsyncGenerator<Item[]> {
  for (const page of inBatches(rows, ROWS_AT_ONCE)) yield page.map(cellsOf);
}

/** A result with formats. For people it also has titles in place of names and of enum values. */
export async function sheetOf(
  context: ReadContext,
  result: SqlResult,
  {
    name,
    totals = [],
    isForPeople,
  }: { name: string; totals?: string[] | undefined; isForPeople: boolean },
): Promise<Sheet> {
  const { columns, rows } = result;
  const shown = await Promise.all(
    columns.map((column, at) =>
      shownAs(
        context,
        column,
        rows.map((row) => row[at] ?? null),
        isForPeople,
      ),
    ),
  );
  const headers: string[] = [];
  for (const column of columns)
    headers.push(distinctName(isForPeople ? headerOf(context, column) : column.name, headers));
  const label = context.language === 'uk' ? 'Разом' : 'Total';
  return {
    name,
    columns: headers,
    formats: shown.map(({ format }) => format),
    totals: totals.length > 0 ? { label, sums: totalsOf(result, totals) } : undefined,
    pages: pagesOf(rows, (row) =>
      row.map((value, at) => (value === null ? null : (shown[at]?.cellOf(value) ?? null))),
    ),
  };
}
