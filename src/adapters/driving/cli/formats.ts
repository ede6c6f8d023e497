import { entriesOf, isJsonObject, type Json, type JsonObject } from '../../../domain/base/json.js';
import type { Io } from './io.js';
import { printable, printableJson } from './printable.js';

export const FORMATS = ['json', 'table', 'csv'] as const;
export type Format = (typeof FORMATS)[number];

/** A related record reads better as "Olena (7)" than as JSON. */
function cellText(value: Json | undefined): string {
  if (value == null) return '';
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return value.map(cellText).join('; ');
  const { id, deletedAt, ...rest } = value;
  const labels = Object.values(rest);
  const isLabelled = typeof id === 'number' && labels.every((label) => typeof label === 'string');
  if (!isLabelled || deletedAt != null) return JSON.stringify(value);
  return labels.length > 0 ? `${labels.join(', ')} (${id})` : String(id);
}

const asRecord = (row: Json): JsonObject => (isJsonObject(row) ? row : { value: row });

function columnsOf(rows: JsonObject[]): string[] {
  return [...new Set(rows.flatMap((row) => entriesOf(row).map(([key]) => key)))];
}

async function toCsv(value: Json, isTerminal: boolean): Promise<string> {
  const { writeCsv } = await import('./csv.js');
  const rows = [value].flat().map(asRecord);
  const columns = columnsOf(rows);
  const cell = (item: Json | undefined): string | number =>
    typeof item === 'number' ? item : cellText(item);
  const lines = rows.map((row) => columns.map((column) => cell(row[column])));
  const csv = writeCsv(rows.length > 0 ? [columns, ...lines] : []);
  return isTerminal ? printable(csv) : csv;
}

export type Locale = { zone: string; language: string };

/** `showsAll` keeps empty fields too, since they were asked for by name. */
export type Reading = Locale & { showsAll: boolean };

/** For answers that hold nothing of a tenant's. */
const PLAIN_READING: Reading = { zone: 'UTC', language: 'en', showsAll: false };

export interface Layout {
  reading?: Reading | undefined;
  format: Format;
  pretty: boolean;
  isTerminal?: boolean;
  /** Of the terminal, if there is one. */
  width: number | undefined;
}

export async function formatValue(value: Json, layout: Layout): Promise<string> {
  const { format, pretty, width, isTerminal = false, reading = PLAIN_READING } = layout;
  if (format === 'csv') return toCsv(value, isTerminal);
  if (format === 'table') {
    const { answerText } = await import('./readable/answer-text.js');
    return answerText(value, { ...reading, width, isTerminal, now: new Date() });
  }
  const json = `${JSON.stringify(value, undefined, pretty ? 2 : undefined)}\n`;
  return isTerminal ? printableJson(json) : json;
}

export function layoutOf(
  { stdout }: Io,
  flags: {
    format?: string | undefined;
    pretty?: boolean;
    reading?: Reading;
  },
): Layout {
  const { isTTY, columns } = stdout;
  const { pretty = false, reading } = flags;
  const format =
    FORMATS.find((known) => known === flags.format) ?? (isTTY && !pretty ? 'table' : 'json');
  return { format, pretty, reading, isTerminal: isTTY, width: columns > 0 ? columns : undefined };
}

/** Text, such as a page's Markdown, is printed as it is unless JSON was asked for. */
export async function printed(
  io: Io,
  value: Json,
  flags: Parameters<typeof layoutOf>[1],
): Promise<string> {
  if (typeof value !== 'string' || flags.format === 'json')
    return formatValue(value, layoutOf(io, flags));
  return io.stdout.isTTY ? printable(value) : value;
}
