import type { ReadContext } from '../../core/call/call-context.js';
import { enumTitles } from '../../core/read/enum-values.js';
import { isEnum, isNumber } from '../../platform/field-kinds.js';
import type { Legend, LegendColumn } from '../../ports/presentation.js';
import { headerOf, placesOf } from './result-sheet.js';
import type { SqlResult } from './run-sql.js';

const MOST_LABELS = 2;

/** One or two labels and then numbers make a chart, and one row of numbers its totals. Anything else is a table. */
function rolesOf({ columns, rows }: SqlResult): LegendColumn['role'][] {
  const isMeasure = columns.map(({ name, origin }, at) => {
    const isId = name === 'id' || (origin !== undefined && !isNumber(origin.field));
    return (
      !isId &&
      rows.some((row) => typeof row[at] === 'number') &&
      rows.every((row) => typeof row[at] !== 'string')
    );
  });
  const labels = Math.max(isMeasure.indexOf(true), rows.length === 1 ? 0 : 1);
  const isChart =
    labels <= MOST_LABELS && labels < columns.length && isMeasure.slice(labels).every(Boolean);
  return columns.map((_column, at) =>
    at < (isChart ? labels : 1) ? 'label' : isChart ? 'measure' : 'detail',
  );
}

/** What a card needs to show a query's rows. */
export async function legendOfResult(context: ReadContext, result: SqlResult): Promise<Legend> {
  const roles = rolesOf(result);
  const columns = result.columns.map(async (column, at): Promise<[string, LegendColumn]> => {
    const field = column.origin?.field;
    const values =
      field && isEnum(field) ? Object.fromEntries(await enumTitles(context, field)) : undefined;
    const decimals = placesOf(
      column,
      result.rows.map((row) => row[at] ?? null),
    );
    return [column.name, { title: headerOf(context, column), role: roles[at], values, decimals }];
  });
  return {
    subject: context.language === 'uk' ? 'Результат запиту' : 'Query result',
    filter: [],
    columns: Object.fromEntries(await Promise.all(columns)),
  };
}
