import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { invalidArgument } from '../../../domain/base/errors.js';
import { assertJson, parseJsonText } from '../../../domain/base/json-text.js';
import { entriesOf, isJsonObject, objectOr, type Json } from '../../../domain/base/json.js';
import { quote } from '../../../domain/base/text/quote.js';
import { ENVELOPE } from '../../../domain/platform/field-kinds.js';
import type {
  Cell,
  Line,
  TableLayout,
  TableReading,
  TableSource,
} from '../../../domain/ports/tables.js';
import { JsonRecords } from './json-records.js';
import { textPieces } from './text-pieces.js';

function lineOf(record: unknown, number: number): Line {
  assertJson(record, `Row ${number}`);
  if (!isJsonObject(record)) {
    throw invalidArgument(
      `Row ${number} is ${quote(record)}, not an object.`,
      'Write each record as {"field": value}.',
    );
  }
  const { [ENVELOPE]: custom, ...own } = record;
  const entries = [
    ...entriesOf(own),
    ...entriesOf(objectOr(custom)).map(([key, value]) => [`${ENVELOPE}.${key}`, value] as const),
  ];
  return { number, keys: entries.map(([key]) => key), cells: entries.map(([, value]) => value) };
}

async function* jsonLines(source: TableSource): AsyncGenerator<Line> {
  const input = Readable.from(textPieces(source));
  let number = 0;
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      number += 1;
      if (line.trim() !== '') yield lineOf(parseJsonText(line, `Row ${number}`), number);
    }
  } finally {
    input.destroy();
  }
}

async function* jsonDocument(source: TableSource): AsyncGenerator<Line> {
  const whole = await text(textPieces(source));
  if (whole.trim() === '')
    throw invalidArgument(`${source.file.name} is empty.`, 'Write [] for no rows.');
  let number = 0;
  for (const record of new JsonRecords(whole, source.file.name).texts()) {
    number += 1;
    yield lineOf(parseJsonText(record, `Row ${number}`), number);
  }
}

export function readJson(source: TableSource): TableReading[] {
  return [
    {
      name: source.format,
      lines: () => (source.format === 'jsonl' ? jsonLines : jsonDocument)(source),
    },
  ];
}

export async function* writeJsonLines(
  { columns }: TableLayout,
  pages: AsyncIterable<Cell[][]>,
): AsyncGenerator<Uint8Array> {
  const plain = (cell: Cell | undefined): Json | undefined =>
    cell instanceof Date ? cell.toISOString().slice(0, 10) : cell;
  for await (const rows of pages) {
    const records = rows.map((cells) =>
      Object.fromEntries(columns.map((name, at) => [name, plain(cells[at])])),
    );
    yield Buffer.from(records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }
}
