import * as z from 'zod';
import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import { entityName, localPath, overwrite, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { scanRows } from '../../core/read/read-rows.js';
import { filtersArgument } from '../../platform/filters.js';
import { mergeProjections } from '../../platform/projection.js';
import type { Cell, TableLayout } from '../../ports/tables.js';
import { assertNoPath } from '../files/assert-no-path.js';
import { deliverFile, LARGEST_EMBEDDED_KB, type Delivered } from '../files/deliver-file.js';
import { fileName } from '../files/given-file.js';
import { exportColumns } from './export-columns.js';
import { delimiterArgument, extensionOf, formatOf } from './table/file-formats.js';

type Layout = Omit<TableLayout, 'columns'>;

const MIME_TYPES: Record<Layout['format'], string> = {
  csv: 'text/csv',
  jsonl: 'application/x-ndjson',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

const mimeTypeOf = ({ format, delimiter }: Layout): string =>
  format === 'csv' && delimiter === '\t' ? 'text/tab-separated-values' : MIME_TYPES[format];

function layoutFor(path: string, delimiter: string | undefined): Layout {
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

export const exportRecords = defineOperation({
  name: 'export_records',
  summary:
    'Save all matching records as a spreadsheet on this machine, without reading them yourself. import_records reads it back.',
  whenShared: {
    summary: `Return all matching records as a spreadsheet of up to ${LARGEST_EMBEDDED_KB} KB, in an embedded resource. import_records reads it back.`,
    changesMachine: false,
  },
  toolset: 'bulk',
  effect: 'read',
  changesMachine: true,
  example: { entity_name: 'Deals', output_path: 'deals.csv' },
  input: {
    entity_name: entityName,
    output_path: localPath
      .optional()
      .meta({ requiredWhereListed: true, description: 'Ending in .csv, .tsv, .xlsx or .jsonl' }),
    file_name: fileName
      .optional()
      .describe('Ending in .csv, .tsv, .xlsx or .jsonl; CSV by default'),
    filters_json: filtersArgument.describe('As in search_records'),
    fields: z
      .array(shortText)
      .min(1)
      .max(500)
      .optional()
      .describe('Names or paths, such as owner.position; all by default'),
    delimiter: delimiterArgument.describe('; suits Excel in Ukrainian, and brings decimal commas'),
    overwrite,
  },
  async run(
    { entity_name: entity, output_path: path, ...args },
    context,
  ): Promise<Delivered & { rows: number; columns: string[] }> {
    assertNoPath(
      context,
      { output_path: path },
      'The file then comes in the answer, as file_name.',
    );
    if (!context.disk.isAbsent && (path ?? args.file_name) === undefined)
      throw invalidArgument('output_path is required.', 'Give output_path and call again.');
    if (path !== undefined && args.file_name !== undefined)
      throw invalidArgument('output_path and file_name both name the file.', 'Give one of them.');
    const name = args.file_name ?? `${entity}.csv`;
    const layout = layoutFor(path ?? name, args.delimiter);
    const columns = await exportColumns(context, entity, args.fields, layout.format === 'jsonl');
    const filters = await prepareFilters(context, entity, args.filters_json);
    const fields = columns.map(({ projection }) => projection).reduce(mergeProjections, {});
    const total = await context.records.count(entity, { filters });
    let done = 0;
    async function* pages(): AsyncGenerator<Cell[][]> {
      for await (const rows of scanRows(
        context,
        entity,
        { filters, fields },
        { sideBySide: true },
      )) {
        const cells = await Promise.all(columns.map((column) => column.cells(rows)));
        yield rows.map((_row, at) => cells.map((column) => column[at] ?? null));
        context.progress({ done: (done += rows.length), total, message: `Exporting ${entity}` });
      }
    }
    const headers = columns.map(({ header }) => header);
    const times = {
      columns: columns.flatMap(({ hasTimes }, at) => (hasTimes ? [at] : [])),
      zone: context.calendar.zone,
    };
    const bytes = context.tables.write({ ...layout, columns: headers, times }, pages());
    const saved = await deliverFile(
      context,
      { path, name, overwrite: args.overwrite },
      {
        bytes,
        mimeType: mimeTypeOf(layout),
        ifTooLarge: `Export the ${total} rows in parts with filters_json, name fewer fields, or use the suppa command.${layout.format === 'xlsx' ? '' : ' A file_name in .xlsx holds more.'}`,
      },
    ).catch((error: unknown) => {
      if (!hasCode(error, 'cancelled')) throw error;
      throw new SuppaError(
        'cancelled',
        `Cancelled after ${done} of ${total} rows. No file was saved.`,
        error.next,
      );
    });
    if (done === 0) await explainEmpty(context, entity, { filters });
    return { ...saved, rows: done, columns: headers };
  },
});
