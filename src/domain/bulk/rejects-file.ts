import type { CallContext } from '../operation/call-context.js';
import type { Cell, Line } from '../ports/tables.js';
import type { Table } from './open-table.js';
import { describeRefusal, type Refusal } from './refusals.js';

export const REASON_COLUMN = 'import_error';

/** Saves the refused rows as they were, each with its reason, ready to be mended and imported. */
export async function saveRejects(
  context: CallContext,
  table: Table,
  refusals: Refusal[],
  path: string | undefined,
): Promise<string> {
  const reasons = new Map(refusals.map((refusal) => [refusal.row, describeRefusal(refusal)]));
  const lines: Required<Line>[] = [];
  for await (const line of table.records()) if (reasons.has(line.number)) lines.push(line);
  const headers = [...new Set(lines.flatMap(({ keys }) => keys))].filter(
    (name) => name !== REASON_COLUMN,
  );
  async function* pages(): AsyncGenerator<Cell[][]> {
    yield lines.map(({ number, keys, cells }) => [
      ...headers.map((name) => cells[keys.indexOf(name)] ?? null),
      reasons.get(number) ?? null,
      ...cells.slice(keys.length),
    ]);
  }
  const delimiter = table.delimiter ?? ',';
  const bytes = context.tables.write(
    { format: 'csv', columns: [...headers, REASON_COLUMN], delimiter },
    pages(),
  );
  const name = `${table.name.replace(/\.\w+$/, '')}.rejects.csv`;
  return (
    await context.disk.save({ path: path ?? table.path?.replace(/[^\\/]*$/, ''), name }, bytes)
  ).path;
}
