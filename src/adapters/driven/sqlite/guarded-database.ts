import type { Database, PreparedStatement, Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type {
  SqlFacts,
  SqlPage,
  SqlTable,
  SqlValue,
  Statement,
} from '../../../domain/ports/sql.js';
import { withArithmeticCalls } from './arithmetic-calls.js';
import { addArithmetic } from './arithmetic.js';
import { addCalendarFunctions } from './calendar-functions.js';
import { addCollations, withOurSorting } from './collations.js';
import { addDecimalFunctions, Noise } from './decimal-functions.js';
import { NOT_A_READ } from './faults.js';
import { programOf, traceProgram } from './program.js';
import { addFactFunctions, addTextFunctions } from './text-functions.js';

const LONGEST_VALUE = 20_000_000;
const [PAGE_ROWS, PAGE_CHARS] = [2000, 2_000_000];
const NOTHING_MORE = /^(?:[\s;]|--[^\n]*(?:\n|$)|\/\*(?:[^*]|\*(?!\/))*\*\/)*$/;
const JSON_TABLE = /^jsonb?_(?:each|tree)$/i;
const OWN_TABLE = /^(?:sqlite_|pragma_|dbstat$|bytecode$|tables_used$)/i;

const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The database of one call. Its tables are filled from outside, and a caller's statement may only read them. */
export class GuardedDatabase {
  private readonly db: Database;
  private readonly tables = new Map<string, SqlTable>();
  private readonly toIndex = new Set<string>();
  private readonly noise = new Noise();
  private readonly functions = new Set<string>();
  private running: { statement: PreparedStatement; decimal: boolean[] } | undefined;
  private isOurs = false;

  constructor(
    private readonly sqlite: Sqlite3Static,
    heapBytes: number,
  ) {
    const { capi, oo1 } = sqlite;
    const db = (this.db = new oo1.DB(':memory:'));
    db.exec(`pragma hard_heap_limit = ${Math.round(heapBytes)}; pragma temp_store = memory`);
    capi.sqlite3_limit(db, capi.SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
    addCollations(sqlite, db);
    addTextFunctions(db);
    addCalendarFunctions(db);
    addArithmetic(sqlite, db);
    addDecimalFunctions(sqlite, db, this.noise);
    addFactFunctions(db, { titles: new Map() });
    capi.sqlite3_set_authorizer(
      db,
      (_none, action, table, column) =>
        this.isOurs || this.allows(action, table || '', column || '') ? 0 : capi.SQLITE_DENY,
      0,
    );
  }

  define(table: SqlTable): void {
    const columns = table.columns.map(
      ({ name, type, key }) => `${quoted(name)} ${type}${key === 'primary' ? ' primary key' : ''}`,
    );
    this.ours(() => this.db.exec(`create table ${quoted(table.name)} (${columns.join(', ')})`));
    this.tables.set(table.name, table);
  }

  examine(sql: string): Statement {
    const { capi } = this.sqlite;
    this.functions.clear();
    const statement = this.prepare(sql);
    const columns = statement.getColumnNames().map((name, at) => {
      const table = capi.sqlite3_column_table_name(statement, at) ?? '';
      const column = capi.sqlite3_column_origin_name(statement, at) ?? '';
      return { name, origin: this.tables.has(table) ? { table, column } : undefined };
    });
    statement.finalize();
    const program = this.ours(() => programOf(this.db, sql, this.tables));
    return { columns, functions: [...this.functions], ...traceProgram(program) };
  }

  insert(table: string, names: string[], json: string): void {
    const values = names.map((_name, at) => `value ->> ${at}`).join(', ');
    const into = `${quoted(table)} (${names.map(quoted).join(', ')})`;
    const sql = `insert into ${into} select ${values} from jsonb_each(?)`;
    this.ours(() => this.db.exec({ sql, bind: [json] }));
    for (const name of names) this.toIndex.add(`${quoted(table)} (${quoted(name)})`);
  }

  complete(facts: SqlFacts): void {
    addFactFunctions(this.db, facts);
    for (const { name: table, columns } of this.tables.values())
      for (const { name, key, type } of columns) {
        const place = `${quoted(table)} (${quoted(name)})`;
        if (!this.toIndex.has(place)) continue;
        // Without an index, a subquery may read its whole table for each outer row.
        if (key === 'foreign')
          this.ours(() => this.db.exec(`create index ${quoted(place)} on ${place}`));
        const largest = `select max(abs(${quoted(name)})) from ${quoted(table)}`;
        if (type === 'real') this.noise.meet(Number(this.db.selectValue(largest)));
      }
  }

  start(sql: string, offset: number): void {
    this.running?.statement.finalize();
    const statement = this.prepare(withArithmeticCalls(sql));
    this.running = { statement, decimal: statement.getColumnNames().map(() => false) };
    withOurSorting(this.sqlite, this.db, () => {
      for (let skipped = 0; skipped < offset && this.step();) skipped += 1;
    });
  }

  next(most: number): SqlPage {
    const { statement, decimal = [] } = this.running ?? {};
    const rows: SqlValue[][] = [];
    let chars = 0;
    withOurSorting(this.sqlite, this.db, () => {
      while (statement && rows.length < Math.min(most, PAGE_ROWS) && chars < PAGE_CHARS) {
        if (!this.step()) return;
        const row = decimal.map((_is, at) => this.valueAt(statement, at, decimal));
        for (const value of row) chars += typeof value === 'string' ? value.length : 8;
        rows.push(row);
      }
    });
    return { rows, decimal };
  }

  /** A statement that has ended would start again at its next step. */
  private step(): boolean {
    if (this.running?.statement.step()) return true;
    this.running?.statement.finalize();
    this.running = undefined;
    return false;
  }

  private valueAt(statement: PreparedStatement, at: number, decimal: boolean[]): SqlValue {
    const { capi } = this.sqlite;
    const isDecimal = capi.sqlite3_column_type(statement, at) === capi.SQLITE_FLOAT;
    const value = statement.get(at);
    decimal[at] ||= isDecimal;
    if (value === null) return value;
    if (typeof value === 'string')
      return this.noise.removedFromText(
        value,
        () => !capi.sqlite3_column_table_name(statement, at),
      );
    if (typeof value === 'bigint') return String(value);
    if (typeof value !== 'number' || !Number.isFinite(value))
      throw new Error(`column ${at + 1} holds bytes or an infinite number`);
    return isDecimal ? this.noise.removedFrom(value) : value;
  }

  private prepare(sql: string): PreparedStatement {
    const { capi } = this.sqlite;
    const statement = this.db.prepare(sql);
    const isRead =
      capi.sqlite3_stmt_readonly(statement) !== 0 &&
      capi.sqlite3_stmt_isexplain(statement) === 0 &&
      statement.columnCount > 0;
    const fault = [
      !isRead && NOT_A_READ,
      !NOTHING_MORE.test(sql.slice(capi.sqlite3_sql(statement).length)) &&
        'it has more than one statement',
      statement.parameterCount > 0 && 'it has a parameter, such as ? or :name, in place of a value',
    ].find(Boolean);
    if (!fault) return statement;
    statement.finalize();
    throw new Error(fault);
  }

  private allows(action: number, table: string, column: string): boolean {
    const { capi } = this.sqlite;
    if (action === capi.SQLITE_FUNCTION) return Boolean(this.functions.add(column.toLowerCase()));
    if (action !== capi.SQLITE_READ)
      return action === capi.SQLITE_SELECT || action === capi.SQLITE_RECURSIVE;
    // With no column it may be a subquery that is counted.
    return this.tables.has(table) || JSON_TABLE.test(table) || (!column && !OWN_TABLE.test(table));
  }

  private ours<Result>(work: () => Result): Result {
    this.isOurs = true;
    try {
      return work();
    } finally {
      this.isOurs = false;
    }
  }
}
