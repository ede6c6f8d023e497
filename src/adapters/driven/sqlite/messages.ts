import type {
  SqlFacts,
  SqlFault,
  SqlPage,
  SqlTable,
  Statement,
} from '../../../domain/ports/sql.js';

/** Rows go in as JSON, which is copied and loaded much faster than their values. */
export type Request =
  | { do: 'define'; table: SqlTable }
  | { do: 'examine'; sql: string }
  | { do: 'insert'; table: string; columns: string[]; json: string }
  | { do: 'complete'; facts: SqlFacts }
  | { do: 'start'; sql: string; offset: number }
  | { do: 'next'; most: number };

/** The worker answers each request, in their order. */
export type Reply = { failure?: SqlFault; statement?: Statement; page?: SqlPage };
