import { invalidArgument } from '../../base/errors.js';
import { localPath } from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Destination } from '../../ports/local-files.js';
import type { TableLayout } from '../../ports/tables.js';
import { assertNoPath } from '../files/assert-no-path.js';
import { fileName } from '../files/given-file.js';
import { extensionOf, formatOf } from './file-formats.js';

/** A path where there is a disk, and a name where the file comes in the answer. */
export const outputArguments = {
  output_path: localPath.optional(),
  file_name: fileName.optional(),
};

type Output = Arguments<typeof outputArguments> & { overwrite?: boolean | undefined };

export function destinationOf(context: FileContext, args: Output, usualName: string): Destination {
  const { output_path: path, file_name: name, overwrite } = args;
  assertNoPath(context, { output_path: path }, 'The file then comes in the answer, as file_name.');
  if (!context.disk.isAbsent && (path ?? name) === undefined)
    throw invalidArgument('output_path is required.', 'Give output_path and call again.');
  if (path !== undefined && name !== undefined)
    throw invalidArgument('output_path and file_name both name the file.', 'Give one of them.');
  return { path, name: name ?? usualName, overwrite };
}

type Layout = Omit<TableLayout, 'columns'>;

const MIME_TYPES: Record<Layout['format'], string> = {
  csv: 'text/csv',
  jsonl: 'application/x-ndjson',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

export const mimeTypeOf = ({ format, delimiter }: Layout): string =>
  format === 'csv' && delimiter === '\t' ? 'text/tab-separated-values' : MIME_TYPES[format];

export function layoutFor(path: string, delimiter: string | undefined): Layout {
  const format = formatOf(path);
  const extension = extensionOf(path);
  if (format === 'json')
    throw invalidArgument(
      'An export is written as it is read, which JSON does not suit.',
      "End the file's name in .jsonl.",
    );
  if (extension === 'xls' || extension === 'ods' || extension === 'md')
    throw invalidArgument(
      `.${extension} files are read, but not written.`,
      "End the file's name in .xlsx or .csv.",
    );
  return {
    format: format === 'workbook' ? 'xlsx' : format,
    delimiter: delimiter ?? (extension === 'tsv' ? '\t' : ','),
  };
}
