import writeExcelFile from 'write-excel-file/universal';
import { writeMarkdown } from '../docs/markdown/syntax.js';
import type { Json, JsonObject } from '../json.js';

const COLUMNS = ['op', 'about', 'entity', 'field', 'key', 'from', 'to', 'safety', 'risk'];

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

export async function xlsxReport(changes: JsonObject[]): Promise<Uint8Array> {
  // Typed as text, so that a title which starts with = is no formula.
  const rows = cellsIn(changes).map((row) => row.map((value) => ({ type: String, value })));
  return new Uint8Array(await (await writeExcelFile(rows).toBlob()).arrayBuffer());
}
