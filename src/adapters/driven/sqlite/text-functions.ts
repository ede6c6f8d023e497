import type { Database, SqlValue } from '@sqlite.org/sqlite-wasm';
import { APOSTROPHES } from '../../../domain/base/text/apostrophes.js';
import type { SqlFacts } from '../../../domain/ports/sql.js';

const MOST_PATTERNS = 10_000;

function textOf(value: SqlValue): string {
  if (typeof value === 'object') throw new Error('a function for text was given bytes');
  return String(value);
}

/** A function of texts, which gives null for a null, as SQL's own do. */
export function addOfTexts(
  db: Database,
  name: string,
  arity: number,
  compute: (...texts: string[]) => string | number | null,
): void {
  const xFunc = (_context: number, ...values: SqlValue[]): SqlValue =>
    values.includes(null) ? null : compute(...values.map(textOf));
  db.createFunction(name, { xFunc, arity, deterministic: true });
}

const folded = (text: string): string => text.toLowerCase().replace(APOSTROPHES, "'");

/** The stretches between a pattern's `%` signs are found in turn, so no pattern takes long. */
function likeParts(pattern: string, escape: string): RegExp[] {
  const parts = [''];
  let isEscaped = false;
  for (const sign of folded(pattern)) {
    const isSpecial: boolean = !isEscaped;
    isEscaped = isSpecial && sign === folded(escape);
    if (isEscaped) continue;
    const source = isSpecial && sign === '_' ? '.' : sign.replace(/[$()*+./?[\\\]^{|}]/, '\\$&');
    parts.push(isSpecial && sign === '%' ? '' : `${parts.pop() ?? ''}${source}`);
  }
  return parts.map(
    (part, at) => new RegExp(part + (at === parts.length - 1 ? '$' : ''), at === 0 ? 'suy' : 'sug'),
  );
}

function remembering<Made>(make: (a: string, b: string) => Made): typeof make {
  const known = new Map<string, Made>();
  return (a, b) => {
    if (known.size > MOST_PATTERNS) known.clear();
    const key = `${b} ${a}`;
    const made = known.get(key) ?? make(a, b);
    known.set(key, made);
    return made;
  };
}

/** SQLite's own know the case of Latin letters alone. */
export function addTextFunctions(db: Database): void {
  const partsOf = remembering(likeParts);
  const expressionOf = remembering((pattern) => new RegExp(pattern, 'iu'));
  function like(pattern: string, given: string, escape = ''): number {
    const text = folded(given);
    let from = 0;
    for (const part of partsOf(pattern, escape)) {
      part.lastIndex = from;
      if (!part.test(text)) return 0;
      from = part.lastIndex;
    }
    return 1;
  }
  addOfTexts(db, 'like', 2, like);
  addOfTexts(db, 'like', 3, like);
  addOfTexts(db, 'regexp', 2, (pattern, text) => Number(expressionOf(pattern, '').test(text)));
  addOfTexts(db, 'lower', 1, (text) => text.toLowerCase());
  addOfTexts(db, 'upper', 1, (text) => text.toUpperCase());
}

export function addFactFunctions(db: Database, { me, titles }: SqlFacts): void {
  db.createFunction('me', { xFunc: () => me ?? null, arity: 0, deterministic: true });
  addOfTexts(db, 'title_of', 2, (field, value) => {
    const ofField = titles.get(field.toLowerCase());
    if (ofField) return ofField.get(value) ?? value;
    throw new Error(
      `title_of takes a relation or an enum, as in 'Deals.company', and '${field}' is neither`,
    );
  });
}
