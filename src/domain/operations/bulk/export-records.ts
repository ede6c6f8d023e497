import * as z from 'zod';
import { hasCode, SuppaError } from '../../base/errors.js';
import {
  entityName,
  flag,
  localPath,
  overwrite,
  shortText,
} from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { scanRows } from '../../core/read/read-rows.js';
import { filtersArgument } from '../../platform/filters.js';
import { mergeProjections } from '../../platform/projection.js';
import type { Cell } from '../../ports/tables.js';
import { deliverFile, LARGEST_EMBEDDED_KB, type Delivered } from '../files/deliver-file.js';
import { fileName } from '../files/given-file.js';
import { exportColumns } from './export-columns.js';
import { delimiterArgument } from '../tables/file-formats.js';
import { destinationOf, layoutFor, mimeTypeOf } from '../tables/table-output.js';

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
    titles: flag('For people: titles of fields and enum values, and local times').default(false),
    overwrite,
  },
  async run(
    { entity_name: entity, ...args },
    context,
  ): Promise<Delivered & { rows: number; columns: string[] }> {
    const to = destinationOf(context, args, `${entity}.csv`);
    const layout = layoutFor(to.path ?? to.name, args.delimiter);
    const columns = await exportColumns(context, entity, args.fields, {
      isJson: layout.format === 'jsonl',
      hasTitles: args.titles,
    });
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
    // Plain CSV is for programs, which are better served by UTC.
    const isForPeople = args.titles || layout.format === 'xlsx';
    const formats = columns.map(({ format }) => (isForPeople ? format : undefined));
    const bytes = context.tables.write({ ...layout, columns: headers, formats }, pages());
    const saved = await deliverFile(context, to, {
      bytes,
      mimeType: mimeTypeOf(layout),
      ifTooLarge: `Export the ${total} rows in parts with filters_json, name fewer fields, or use the suppa command.${layout.format === 'xlsx' ? '' : ' A file_name in .xlsx holds more.'}`,
    }).catch((error: unknown) => {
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
