import { parentPort, workerData } from 'node:worker_threads';
import { readXls, type Sheet } from 'hucre';
import * as z from 'zod';
import { isFormulaError } from './formula-errors.js';
import { timeCell, type SheetCell } from './sheet-cell.js';
import { sheetLines, type SheetRow } from './sheet-lines.js';

const LARGEST_TEXT = 30_000_000;

function rowsOf({ rows, merges = [] }: Sheet): SheetRow[] {
  const heights = new Map(
    merges.map((one) => [`${one.startRow} ${one.startCol}`, one.endRow - one.startRow + 1]),
  );
  return rows.flatMap((values, at) => {
    const cells = new Map<number, SheetCell>();
    for (const [column, value] of values.entries()) {
      if (value === null || value === '') continue;
      const cell =
        value instanceof Date
          ? timeCell(value, undefined, false)
          : { value, hasFailed: isFormulaError(value) };
      cells.set(column, { ...cell, height: heights.get(`${at} ${column}`) });
    }
    return { number: at + 1, cells };
  });
}

// Each line goes back as JSON, which is many times smaller than its objects.
const sheets: { name: string; lines: string[] }[] = [];
let size = 0;
for (const sheet of (await readXls(z.instanceof(Uint8Array).parse(workerData))).sheets) {
  const lines: string[] = [];
  for await (const line of sheetLines(rowsOf(sheet))) {
    lines.push(JSON.stringify(line));
    if ((size += lines.at(-1)?.length ?? 0) > LARGEST_TEXT)
      throw new Error('it holds too much text');
  }
  sheets.push({ name: sheet.name, lines });
}
parentPort?.postMessage(sheets);
