import type { SqlFault } from '../../../domain/ports/sql.js';

export const NOT_A_READ = 'not authorized';

const KINDS: [SqlFault['fault'], RegExp][] = [
  ['table', /^no such table: (?:main\.)?(.+)/s],
  ['column', /^no such column: "(.+)" - should/s],
  ['column', /^no such column: (.+)/s],
  ['column', /^cannot join using column (.+) - column/s],
  ['function', /^no such function: (.+)/s],
  ['memory', /^out of memory|^string or blob too big|^database or disk is full/],
  ['not-a-read', /^not authorized|^access to .* is prohibited|may not be modified$/],
];

/** SQLite tells what is missing only in its message. */
export function faultOf(error: unknown): SqlFault {
  const message = (error instanceof Error ? error.message : String(error)).replace(
    /^(?:SQLITE_\w+: )?(?:sqlite3 result code \d+: )?(?:Error: )?/,
    '',
  );
  const [fault = 'other', pattern] = KINDS.find(([, one]) => one.test(message)) ?? [];
  return { fault, message, name: pattern?.exec(message)?.[1] ?? '' };
}
