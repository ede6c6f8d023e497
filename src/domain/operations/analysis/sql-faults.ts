import { invalidArgument, SuppaError } from '../../base/errors.js';
import { includesName, isSameName } from '../../base/text/names.js';
import { nearest } from '../../base/text/nearest.js';
import { clip, listSome, quote } from '../../base/text/quote.js';
import type { SqlFault, SqlTable } from '../../ports/sql.js';
import type { EntityTable } from './entity-tables.js';

const OTHER_DIALECTS =
  "The dialect is SQLite's: date('now', '-90 days'), strftime('%Y-%m', x), julianday(a) - julianday(b), median(x), percentile(x, 90).";

function unknownColumn(typed: string, tables: SqlTable[], entities: EntityTable[]): SuppaError {
  const name = typed.replace(/^(?:[^.\s]+\.)+/, '');
  const links = entities.find(({ name: table, entity }) => isSameName(table, `${entity}_${name}`));
  const named = tables.filter(
    (table) => !entities.some((one) => one.name === table.name && one.links),
  );
  const names = named.flatMap(({ columns }) => columns.map((column) => column.name));
  const owners = named.filter(({ columns }) =>
    columns.some((column) => isSameName(column.name, name) && /^\w+$/.test(name)),
  );
  const titled = entities
    .flatMap(({ columns }) => columns)
    .find(({ field }) => includesName(Object.values(field?.title ?? {}), name));
  const near = titled?.name ?? nearest(name, names);
  const hint = links
    ? ` It holds many values, so it is the table ${links.name}(record, value).`
    : owners.length > 0
      ? ` It is a column of ${listSome(owners.map((table) => table.name))}.`
      : near === undefined
        ? ''
        : ` The nearest is ${quote(near)}.`;
  const lists = named.map(
    ({ name: table, columns }) =>
      `${table}(${listSome(
        columns.map((one) => one.name),
        40,
      )})`,
  );
  return new SuppaError(
    'unknown_field',
    `There is no column ${quote(typed)}.${hint}`,
    `Text goes in 'single quotes'. A relation is an id, so join its table. The columns are: ${clip(lists.join('; '), 1500)}.`,
  );
}

/** Why the engine does not take a statement, with the way on. */
export function explainFault(
  { fault, name, message }: SqlFault,
  tables: SqlTable[],
  entities: Map<string, EntityTable>,
): SuppaError {
  if (fault === 'column') return unknownColumn(name, tables, [...entities.values()]);
  if (fault === 'not-a-read')
    return invalidArgument(
      'A query can only select from entities and files.',
      'To change records, give update_records or import_records a select as their sql.',
    );
  return invalidArgument(`The SQL is not valid: ${clip(message, 300)}.`, OTHER_DIALECTS);
}
