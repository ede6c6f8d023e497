import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { jsonValue } from '../../core/call/argument-types.js';

export const MAX_CELLS = 50_000;
const MAX_COLUMNS = 1000;
const COLUMN_WIDTH = 180;
const EMPTY_CELL = '<p></p>';

const cellShape = z
  .object({ columnId: z.string(), content: z.string().catch('') })
  .catchall(jsonValue);

export const tableShape = z
  .object({
    columns: z.array(z.object({ id: z.string() }).catchall(jsonValue)).min(1),
    headerRow: z.boolean().catch(false),
    rows: z
      .array(z.object({ id: z.string(), cells: z.array(cellShape) }).catchall(jsonValue))
      .min(1),
  })
  .catchall(jsonValue);

export type Table = z.output<typeof tableShape>;

export const tableOf = ({ properties }: { properties: JsonObject }): Table | undefined =>
  tableShape.safeParse(properties.table).data;

/** The HTML of each cell, row by row. */
export function cellsOf({ columns, rows }: Table): string[][] {
  return rows.map(({ cells }) =>
    columns.map(({ id }) => cells.find(({ columnId }) => columnId === id)?.content ?? EMPTY_CELL),
  );
}

const newTableId = (): string => crypto.randomUUID().slice(0, 8);

export function newTable(cells: string[][], headerRow: boolean, newId = newTableId): Table {
  const width = cells.reduce((most, row) => Math.max(most, row.length), 1);
  // Every row is filled to the widest, so a short text can stand for a vast table.
  if (width > MAX_COLUMNS || width * cells.length > MAX_CELLS) {
    throw invalidArgument(
      `A table has more than ${MAX_CELLS} cells or ${MAX_COLUMNS} columns.`,
      'Split it, or import its rows as records.',
    );
  }
  const columns = Array.from({ length: width }, () => ({ id: newId(), width: COLUMN_WIDTH }));
  const rows = cells.map((row) => ({
    id: newId(),
    cells: columns.map(({ id }, at) => ({ columnId: id, content: row[at] ?? EMPTY_CELL })),
  }));
  return { columns, headerRow, rows };
}

export const tableProperties = (table: Table): JsonObject => ({ title: '', content: [], table });
