import { isObject } from '../scalars.js';
import type { Table } from '../store/table.js';
import type { RowTest } from './conditions.js';

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return isObject(value) ? Object.values(value).join(' ') : '';
}

/** Assumed: every word occurs in some text field, in any letter case, and none is a wildcard. */
export function compileFullText(table: Table, searchValue: string): RowTest {
  const words = searchValue.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return () => true;
  const fields = table.storedFields.filter(
    ({ type }) => type === 'text' || type === 'multi-language',
  );
  return (row) => {
    const texts = fields.map(({ name }) => textOf(row[name]).toLowerCase());
    return words.every((word) => texts.some((text) => text.includes(word)));
  };
}
