import { invalidArgument, unlessRefused } from '../../base/errors.js';
import { columnLetters } from '../../base/text/column-letters.js';
import { markdownTable } from '../../base/text/markdown-table.js';
import { quote } from '../../base/text/quote.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { DocumentText, NamedBytes } from '../../ports/documents.js';
import type { TableReading } from '../../ports/tables.js';
import { heldFile } from '../files/given-file.js';

const MOST_CHARS = 20_000_000;
const LINES_TO_JUDGE = 20;

/** Cells as the sheet shows them. `Row` is the number that a person would cite. */
async function tableOf(reading: TableReading, count: (chars: number) => void): Promise<string> {
  const [rows, used] = [new Array<{ label: string; cells: string[] }>(), new Set<number>()];
  for await (const { number, cells, shown, isHidden } of reading.lines()) {
    const texts = Array.from(
      cells,
      (cell, at) =>
        shown?.[at] ??
        (typeof cell === 'string' ? cell : JSON.stringify(cell ?? '').replace('""', '')).trim(),
    );
    for (const [at, text] of texts.entries()) if (text !== '') used.add(at);
    if (texts.some(Boolean))
      rows.push({ label: `${number}${isHidden ? ' (hidden)' : ''}`, cells: texts });
    count(texts.join(' | ').length);
  }
  count(rows.length * used.size * ' | '.length);
  const columns = [...used].sort((a, b) => a - b);
  const body = rows.map(({ label, cells }) => [label, ...columns.map((at) => cells[at])]);
  return rows.length === 0 ? '' : markdownTable([['Row', ...columns.map(columnLetters)], ...body]);
}

/** In how many of its first lines the commonest number of cells, if that is more than one, is found. */
async function evenness(reading: TableReading): Promise<number> {
  const widths: number[] = [];
  for await (const { cells } of reading.lines())
    if (widths.push(cells.length) === LINES_TO_JUDGE) break;
  return Math.max(
    0,
    ...widths.map((width) =>
      width > 1 ? widths.filter((other) => other === width).length + width / 1000 : 0,
    ),
  );
}

async function likeliest(readings: TableReading[]): Promise<TableReading[]> {
  const scores = await Promise.all(
    readings.map(async (reading) => (await unlessRefused(evenness(reading))) ?? -1),
  );
  const best = scores.indexOf(Math.max(...scores));
  return readings.slice(best, best + 1);
}

export async function readSheets(
  { tables }: FileContext,
  { name, bytes }: NamedBytes,
  format: 'workbook' | 'csv',
  encoding: string | undefined,
): Promise<DocumentText> {
  const readings = await tables.read({ format, file: heldFile(name, bytes), encoding });
  let size = 0;
  function count(chars: number): void {
    if ((size += chars) > MOST_CHARS)
      throw invalidArgument(
        `${quote(name)} has too many cells to be read as text.`,
        'Ask query about it, with files_json.',
      );
  }
  const parts = [];
  for (const reading of format === 'csv' ? await likeliest(readings) : readings)
    parts.push({ name: reading.name, markdown: await tableOf(reading, count) });
  return { unit: format === 'csv' ? undefined : 'Sheet', parts };
}
