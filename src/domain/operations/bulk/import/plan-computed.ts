import Big from 'big.js';
import { invalidArgument } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { forPerson, type Remark } from '../../../base/notices.js';
import { isSameName } from '../../../base/text/names.js';
import { quote } from '../../../base/text/quote.js';
import type { CallContext } from '../../../core/call/call-context.js';
import type { Plan } from '../../../core/call/plan.js';
import { claimEntities } from '../../../core/load/load.js';
import type { Slot } from '../../../core/read/slots.js';
import { decimalPlacesOf } from '../../../core/write/same-value.js';
import {
  isEnum,
  isHtmlText,
  isNumber,
  isWholeNumber,
  targetOf,
} from '../../../platform/field-kinds.js';
import type { SqlValue } from '../../../ports/sql.js';
import { runOneSql, type SqlResult } from '../../analysis/run-sql.js';
import type { SqlSources } from '../../analysis/sql-arguments.js';
import type { Columns } from '../../tables/columns.js';
import type { Table } from '../../tables/open-table.js';
import { FileSource } from './file-source.js';
import type { Imported } from './import-report.js';
import { planImport, type ImportArguments } from './plan-import.js';

/** A file's column may be left out, but a query has only the columns that were asked for. */
function assertEveryColumnFits(
  { columns: selected }: SqlResult,
  columns: Columns,
  keys: Slot[],
): void {
  const names = selected.map(({ name }) => name);
  const slots = columns.match(names, keys);
  const [header, why = ''] = [...columns.ignored].find(([name]) => !columns.isMapped(name)) ?? [];
  if (header !== undefined)
    throw invalidArgument(
      `The column ${quote(header)} cannot be written to ${columns.entity}: ${why.replace('; mapping_json can name one', '').replace(/\.$/, '')}.`,
      'Name each column after its field, as in "amount * 1.1 as amount", and select no others.',
    );
  const absent = keys.find((key) => !slots.includes(key));
  if (absent)
    throw invalidArgument(
      `The query does not select ${absent.name}.`,
      'Select it, since the records are found by it.',
    );
  columns.assertMappingMet();
}

/** `c.id` in place of `d.id` would change whichever deals have the ids of those companies. */
function assertOwnIds(result: SqlResult, columns: Columns): void {
  for (const { name, idsOf } of result.columns) {
    const slot = columns.innerField(name) === undefined ? columns.slotOf(name) : undefined;
    const wanted = slot?.name === 'id' ? columns.entity : slot && targetOf(slot.field);
    if (idsOf !== undefined && wanted !== undefined && !isSameName(idsOf, wanted))
      throw invalidArgument(
        `The column ${quote(name)} holds ids of ${idsOf}, and needs those of ${wanted}.`,
        'Select it from that table.',
      );
  }
}

/** A task's `plainDescription` is the platform's own plain text of its HTML. */
function assertKeepsFormatting({ columns: selected, fields }: SqlResult, columns: Columns): void {
  const isRead = ({ field }: Slot): boolean =>
    fields.some(({ name }) => name === field.name || name === field.name.replace(/^html/, 'plain'));
  const flattened = selected
    .flatMap(({ name }) => columns.slotOf(name) ?? [])
    .find((slot) => isHtmlText(slot.field) && isRead(slot));
  if (flattened)
    throw invalidArgument(
      `A query reads ${flattened.name} as plain text, so writing it back would lose its formatting.`,
      'Change that field with update_record.',
    );
}

/** A file's `60%` is 0.6 in a query, and would be rounded to 1 in a field that holds 60. */
function assertNoShares({ columns: selected, rows }: SqlResult, columns: Columns): void {
  for (const [at, { name }] of selected.entries()) {
    const field = columns.slotOf(name)?.field;
    if (!field || !isWholeNumber(field)) continue;
    const numbers = rows.map((row) => row[at]).filter((value) => typeof value === 'number');
    const share = numbers.find((value) => Math.abs(value) < 1 && value !== 0);
    const areShares = numbers.filter((value) => Math.abs(value) <= 1).length > numbers.length / 2;
    if (share !== undefined && areShares)
      throw invalidArgument(
        `${name} holds whole numbers, and the query gives it fractions such as ${share}.`,
        "A file's 60% is 0.6 in a query: multiply such a column by 100. If 0 or 1 is meant, use round().",
      );
  }
}

/** A division by zero or a join with no match gives null, perhaps in rows that a sample does not show. */
function nullWarnings({ columns, rows }: SqlResult): Remark[] {
  return columns.flatMap(({ name }, at) => {
    const count = rows.filter((row) => row[at] === null).length;
    if (count === 0) return [];
    return forPerson(
      'loss',
      `${name} is null in ${count} of the query's ${rows.length} rows, and is left empty there, whatever it held.`,
      `${name} дорівнює null у ${count} із ${rows.length} рядків запиту, тож там це поле стане порожнім.`,
    );
  });
}

/** A number is rounded half up, in decimal, to its field's places. For a relation it is an id. */
function cellOf(columns: Columns, header: string, value: SqlValue): Json {
  const field = columns.slotOf(header)?.field;
  if (typeof value !== 'number' || !field) return value;
  if (targetOf(field) !== undefined)
    return isEnum(field) || columns.innerField(header) !== undefined ? value : `#${value}`;
  if (!isNumber(field)) return value;
  return new Big(value)
    .round(isWholeNumber(field) ? 0 : decimalPlacesOf(field), Big.roundHalfUp)
    .toNumber();
}

function tableOf({ columns: selected, rows }: SqlResult, columns: Columns): Table {
  const headers = selected.map(({ name }) => name);
  return {
    name: 'query',
    shown: 'the query',
    path: undefined,
    delimiter: undefined,
    headers,
    leftOut: [],
    isComputed: true,
    async *records() {
      for (const [at, row] of rows.entries())
        yield {
          number: at + 1,
          keys: headers,
          cells: headers.map((name, place) => cellOf(columns, name, row[place] ?? null)),
        };
    },
  };
}

/** Loads the rows of a query as those of a file are loaded. A null clears its field. */
export async function planComputed(
  context: CallContext,
  columns: Columns,
  keys: Slot[],
  args: ImportArguments & SqlSources & { sql: string },
): Promise<Plan<Imported>> {
  // Before the read, so that a second computed change starts from the values of the first.
  await claimEntities(context, [columns.entity]);
  const result = await runOneSql(context, args, { sql: args.sql });
  assertEveryColumnFits(result, columns, keys);
  assertOwnIds(result, columns);
  assertNoShares(result, columns);
  const mayUpdate = keys.length > 0 && args.mode !== 'create';
  if (mayUpdate) assertKeepsFormatting(result, columns);
  const table = tableOf(result, columns);
  const options = { keys, clearEmpty: true, keepsNewer: false, decimal: 'point' } as const;
  const plan = await planImport(
    context,
    { source: new FileSource(context, table, columns, options), table, columns },
    args,
  );
  return {
    ...plan,
    warnings: [...(plan.warnings ?? []), ...(mayUpdate ? nullWarnings(result) : [])],
  };
}
