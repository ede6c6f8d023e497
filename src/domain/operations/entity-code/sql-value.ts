const QUOTED = /'(?:[^']|'')*'/g;
const CAST = /::[a-z][\w ]*(?:\([\d, ]*\))?(?:\[\])*/gi;
const BRACKETS = /[\w.]*\([^()]*\)|array\[[^[\]]*\]/gi;
const TERM = String.raw`(?:-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|true|false|null|current_\w+|localtime(?:stamp)?|(?:(?:interval|date|time|timestamp|timestamptz) |e)?§)`;
const EXPRESSION = new RegExp(
  String.raw`^${TERM}(?:\s*(?:[-+*/%]|\|\||at time zone)\s*${TERM})*$`,
  'i',
);
/** Arithmetic to the database, but meant as a date. */
const BARE_DATE = /^\d+([-/])\d+\1\d+$/;

/** Each call or bracket becomes one term, innermost first. */
function flattened(sql: string): string {
  const flatter = sql.replace(BRACKETS, '§');
  return flatter === sql ? sql : flattened(flatter);
}

/** Quoted texts, numbers, keywords and calls, perhaps cast, and joined by operators. */
export const isSqlValue = (text: string): boolean =>
  !BARE_DATE.test(text) &&
  EXPRESSION.test(flattened(text.replace(QUOTED, '§').replace(CAST, '')).trim());
