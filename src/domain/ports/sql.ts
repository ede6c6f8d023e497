export type SqlValue = string | number | null;

export interface SqlColumn {
  name: string;
  type: 'integer' | 'real' | 'text';
  /** Queries join by it: `primary` is a row's id, and `foreign` points at one. */
  key?: 'primary' | 'foreign' | undefined;
}

export type SqlTable = { name: string; columns: SqlColumn[] };

export type ColumnName = { table: string; column: string };

/** A column that stands against a text, as in `stage = 'won'`. */
export type TextComparison = ColumnName & {
  text: string;
  isEquality: boolean;
  endsAtText: boolean;
};

/** Two integers are divided, or a part of a date meets a number. */
export type Slip = 'division' | 'date-part';

/** What the engine says of a statement before it runs. */
export interface Statement {
  /** Of its answer. One that only repeats a table's column has that as its `origin`. */
  columns: { name: string; origin?: ColumnName | undefined }[];
  /** A table that is only counted has no columns here. */
  reads: { table: string; columns: string[] }[];
  functions: string[];
  /** The texts that it spells out. */
  texts: string[];
  comparisons: TextComparison[];
  slips: Slip[];
}

/** `name` is the table, column or function that the engine does not know. */
export interface SqlFault {
  fault: 'table' | 'column' | 'function' | 'not-a-read' | 'memory' | 'other';
  name: string;
  message: string;
}

/** What `me()` and `title_of()` answer. Titles go by `Entity.field` in small letters, and by value. */
export type SqlFacts = { me?: number | undefined; titles: Map<string, Map<string, string>> };

/** `decimal` says which columns have held a number that is no integer by its type. */
export type SqlPage = { rows: SqlValue[][]; decimal: boolean[] };

export const SQL_LIMITS = { seconds: 20, megabytes: 400 };

/** A database in memory, of one call's own, in which a statement can only read. */
export interface SqlDatabase {
  define(table: SqlTable): Promise<void>;
  examine(sql: string): Promise<Statement | SqlFault>;
  insert(table: string, columns: string[], rows: SqlValue[][]): Promise<void>;
  /** Once every row is in. */
  complete(facts: SqlFacts): Promise<void>;
  /** Up to `most` rows, after the first `offset`. One statement runs at a time. */
  rows(sql: string, offset: number, most: number): AsyncIterable<SqlPage>;
  close(): Promise<void>;
}

export interface SqlEngine {
  /** `now` is what the local clock shows, as if it were UTC, in milliseconds. */
  open(now: number, signal: AbortSignal | undefined): Promise<SqlDatabase>;
}
