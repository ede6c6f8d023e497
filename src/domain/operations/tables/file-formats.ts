import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { quote } from '../../base/text/quote.js';
import type { TableFormat } from '../../ports/tables.js';

const FORMATS = new Map<string, TableFormat>([
  ['csv', 'csv'],
  ['tsv', 'csv'],
  ['tab', 'csv'],
  ['txt', 'csv'],
  ['md', 'csv'],
  ['xlsx', 'workbook'],
  ['xlsm', 'workbook'],
  ['xls', 'workbook'],
  ['ods', 'workbook'],
  ['json', 'json'],
  ['jsonl', 'jsonl'],
  ['ndjson', 'jsonl'],
]);

const OTHER_WORKBOOKS = new Set(['xlsb', 'fods', 'numbers']);

export const extensionOf = (name: string): string | undefined =>
  /\.(\w+)"?$/.exec(name)?.[1]?.toLowerCase();

/** A name with no extension is taken for CSV. */
export function formatOf(name: string): TableFormat {
  const extension = extensionOf(name) ?? 'csv';
  const format = FORMATS.get(extension);
  if (format) return format;
  throw invalidArgument(
    `${quote(name)} is in no format that is known here.`,
    OTHER_WORKBOOKS.has(extension)
      ? 'Save the workbook as .xlsx.'
      : 'Use .csv, .tsv, .xlsx or .jsonl.',
  );
}

const NAMED_DELIMITERS = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['comma', ','],
  ['semicolon', ';'],
]);

export const delimiterArgument = z
  .string()
  .transform((typed) => NAMED_DELIMITERS.get(typed.toLowerCase()) ?? typed)
  .refine((delimiter) => /^[^"\r\n\p{L}\p{N}]$/u.test(delimiter), 'must be one sign, or tab')
  .optional();
