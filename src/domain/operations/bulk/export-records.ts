import * as z from 'zod';
import { hasCode, invalidArgument, SuppaError } from '../../base/errors.js';
import {
  entityName,
  localPath,
  overwrite,
  shortText,
} from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { scanRows } from '../../core/read/read-rows.js';
import { filtersArgument } from '../../platform/filters.js';
import { mergeProjections } from '../../platform/projection.js';
import type { SavedFile } from '../../ports/local-files.js';
import type { Cell, TableLayout } from '../../ports/tables.js';
import { exportColumns } from './export-columns.js';
import { delimiterArgument, extensionOf, formatOf } from './file-formats.js';

function layoutFor(path: string, delimiter: string | undefined): Omit<TableLayout, 'columns'> {
  const format = formatOf(path);
  if (format === 'json')
    throw invalidArgument(
      'An export is written as it is read, which JSON does not suit.',
      'End output_path in .jsonl.',
    );
  return { format, delimiter: delimiter ?? (extensionOf(path) === 'tsv' ? '\t' : ',') };
}

export const exportRecords = defineOperation({
  name: 'export_records',
  summary:
    'Save all matching records as a spreadsheet on this machine, without reading them yourself. import_records reads it back.',
  toolset: 'bulk',
  effect: 'read',
  changesMachine: true,
  needs: ['disk'],
  example: { entity_name: 'Deals', output_path: 'deals.csv' },
  input: {
    entity_name: entityName,
    output_path: localPath.describe('Ending in .csv, .tsv, .xlsx or .jsonl'),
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
  ): Promise<SavedFile & { rows: number; columns: string[] }> {
    const layout = layoutFor(path, args.delimiter);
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
    const saved = await context.disk
      .save({ path, name: `${entity}.csv`, overwrite: args.overwrite }, bytes)
      .catch((error: unknown) => {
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
