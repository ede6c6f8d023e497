import type { Session } from '../store/tenant.js';
import { isObject } from '../scalars.js';
import type { Table } from '../store/table.js';
import type { RowTest } from './conditions.js';

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return isObject(value) ? Object.values(value).join(' ') : '';
}

/**
 * Documented: it covers only the searchable fields. Assumed: every word occurs in one of them, in any
 * letter case, and none is a wildcard.
 */
export function compileFullText({ tenant }: Session, table: Table, searchValue: string): RowTest {
  const words = searchValue.toLowerCase().split(/\s+/).filter(Boolean);
  const fields = table.storedFields.filter(({ options }) => options?.searchable === true);
  if (words.length === 0 || (fields.length === 0 && tenant.speaks('search-ignored')))
    return () => true;
  return (row) => {
    const texts = fields.map(({ name }) => textOf(row[name]).toLowerCase());
    return words.every((word) => texts.some((text) => text.includes(word)));
  };
}
