import type { Table } from '../../tables/open-table.js';
import { messageOf } from '../../../base/errors.js';
import { forAgent, forPerson } from '../../../base/notices.js';
import { idRanges } from '../../../base/text/quote.js';
import type { FileContext } from '../../../core/call/call-context.js';
import { describeRefusal, someRefusals, type Refusal } from '../../../core/write/refusals.js';
import type { Cell, TableLayout } from '../../../ports/tables.js';
import { extensionOf } from '../../tables/file-formats.js';
import type { TableRow } from '../../tables/table-body.js';

export const REASON_COLUMN = 'import_error';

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
async function saveRejects(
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

export type KeptRefusals = {
  refusals?: Refusal[];
  rejects_file?: string | undefined;
  /** Their numbers, where no file can hold them. */
  refused_rows?: string;
};

/** With no rejects file, the answer is the only place for the reasons. */
const MOST_REASONS = 100;
const MOST_RANGES = 1000;

/** Tells where the rows that were not written are, and why. */
export async function keepRefused(
  context: FileContext,
  table: Table,
  refusals: Refusal[],
  args: RejectsArguments,
): Promise<KeptRefusals> {
  if (refusals.length === 0 || context.isRehearsal) return {};
  context.markIncomplete();
  const rows = refusals.map(({ row }) => row);
  if (context.disk.isAbsent || table.isComputed) {
    if (rows.length > MOST_REASONS)
      context.note(
        forAgent(
          'more_rows',
          `refusals has the first ${MOST_REASONS}. Import the rest again for their reasons.`,
        ),
      );
    return {
      refused_rows: idRanges(rows, MOST_RANGES),
      refusals: someRefusals(refusals, MOST_REASONS),
    };
  }
  // The rows are written by now, so a file that cannot be saved must not fail the call.
  const saved = await saveRejects(context, table, refusals, args).catch((error: unknown) => {
    context.note(
      forPerson(
        'left_out',
        `No rejects file was saved. ${messageOf(error)} The refused rows are ${idRanges(rows)}.`,
        `Файл із відхиленими рядками не збережено. ${messageOf(error)} Відхилені рядки: ${idRanges(rows)}.`,
      ),
    );
    return undefined;
  });
  return { refusals: someRefusals(refusals), rejects_file: saved };
}
