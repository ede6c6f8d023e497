import { messageOf } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { Cell, TableLayout } from '../../ports/tables.js';
import { extensionOf } from './file-formats.js';
import type { Table, TableRow } from './open-table.js';
import { describeRefusal, type Refusal } from './refusals.js';

const REASON_COLUMN = 'import_error';

export interface RejectsArguments {
  rejects_path?: string | undefined;
  decimal?: string | undefined;
}

/** The refused rows as they were, each with its reason. */
async function rejectedRows(
  table: Table,
  refusals: Refusal[],
): Promise<{ columns: string[]; rows: Cell[][] }> {
  const reasons = new Map(refusals.map((refusal) => [refusal.row, describeRefusal(refusal)]));
  const lines: TableRow[] = [];
  for await (const line of table.records()) if (reasons.has(line.number)) lines.push(line);
  // A sheet may have several columns of one name, or of none, so its cells keep their places.
  const widest = lines.reduce<string[]>(
    (most, { keys }) => (keys.length > most.length ? keys : most),
    [],
  );
  const isShared = lines.every(({ keys }) => keys.every((key, at) => key === widest[at]));
  const shared = isShared ? widest : undefined;
  const names = shared ?? [...new Set(lines.flatMap(({ keys }) => keys))];
  const kept = [...names.entries()].filter(([, name]) => name !== REASON_COLUMN);
  const rows = lines.map(({ number, keys, cells }) => [
    ...kept.map(([at, name]) => cells[shared ? at : keys.indexOf(name)] ?? null),
    reasons.get(number) ?? null,
    ...cells.slice(keys.length),
  ]);
  return { columns: [...kept.map(([, name]) => name), REASON_COLUMN], rows };
}

function formatAt(path = ''): TableLayout['format'] {
  return (['xlsx', 'jsonl'] as const).find((format) => format === extensionOf(path)) ?? 'csv';
}

/** Saves the refused rows, ready to be mended and imported with the same options. */
export async function saveRejects(
  context: FileContext,
  table: Table,
  refusals: Refusal[],
  { rejects_path: chosen, decimal }: RejectsArguments,
): Promise<string> {
  const { columns, rows } = await rejectedRows(table, refusals);
  const delimiter = table.delimiter ?? (decimal === 'comma' ? ';' : ',');
  const name = `${table.name.replace(/\.\w+$/, '')}.rejects.csv`;
  async function* pages(): AsyncGenerator<Cell[][]> {
    yield rows;
  }
  const save = async (path: string | undefined): Promise<string> => {
    const bytes = context.tables.write({ format: formatAt(path), columns, delimiter }, pages());
    return (await context.disk.save({ path, name }, bytes)).path;
  };
  const usual = table.path?.replace(/[^\\/]*$/, '');
  if (chosen === undefined) return save(usual);
  // On a second run the path is taken, and the rows must not be lost for that.
  return save(chosen).catch((error: unknown) => {
    context.note(forAgent('left_out', `rejects_path was not used. ${messageOf(error)}`));
    return save(usual);
  });
}
