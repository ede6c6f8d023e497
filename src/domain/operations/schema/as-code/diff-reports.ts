import type { Json, JsonObject } from '../../../base/json.js';
import { clip } from '../../../base/text/quote.js';
import { writeMarkdown } from '../../../base/text/write-markdown.js';
import type { Bytes } from '../../../ports/files-api.js';
import type { Tables } from '../../../ports/tables.js';

const COLUMNS = ['op', 'about', 'entity', 'field', 'key', 'from', 'to', 'safety', 'risk'];

/** A little under what a sheet's cell holds. */
const LONGEST_CELL = 32_000;

function cellsIn(changes: JsonObject[]): string[][] {
  const text = (value: Json | undefined): string =>
    typeof value === 'string' ? value : value === undefined ? '' : JSON.stringify(value);
  return [COLUMNS, ...changes.map((change) => COLUMNS.map((column) => text(change[column])))];
}

export function markdownReport(changes: JsonObject[]): string {
  if (changes.length === 0) return 'The schemas are the same.\n';
  const rows = cellsIn(changes).map((row) => ({
    type: 'tableRow' as const,
    children: row.map((value) => ({
      type: 'tableCell' as const,
      children: [{ type: 'text' as const, value }],
    })),
  }));
  return writeMarkdown([{ type: 'table', children: rows }]);
}

export function xlsxReport(tables: Tables, changes: JsonObject[]): Bytes {
  async function* pages(): AsyncGenerator<string[][]> {
    yield cellsIn(changes)
      .slice(1)
      .map((row) => row.map((text) => clip(text, LONGEST_CELL)));
  }
  return tables.write({ format: 'xlsx', columns: COLUMNS, delimiter: '' }, pages());
}
