import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { overwrite, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { destinationOf, layoutFor, mimeTypeOf, outputArguments } from '../tables/table-output.js';
import { deliverFile, LARGEST_EMBEDDED_KB, type Delivered } from '../files/deliver-file.js';
import { sqlSources, sqlText } from './sql-arguments.js';

const sheetShape = z.strictObject({
  name: z
    .string()
    .regex(
      /^(?!'|history$)[^[\]:*?/\\\p{Cc}]{1,31}(?<!')$/iu,
      'Excel takes up to 31 characters, and none of [ ] : * ? / \\',
    ),
  sql: sqlText,
  totals: z.array(shortText).optional(),
});

const sheets = z
  .array(sheetShape)
  .min(1)
  .max(30)
  .refine(
    (all) => new Set(all.map(({ name }) => name.toLowerCase())).size === all.length,
    'two sheets have one name',
  );

const WHAT =
  'a workbook that is ready to send, with a sheet for each select (as in query), titles, formats and totals';

type Report = Delivered & { sheets: { name: string; rows: number; columns: string[] }[] };

export const exportReport = defineOperation({
  name: 'export_report',
  summary: `Save ${WHAT}.`,
  whenShared: {
    summary: `Return ${WHAT}, of up to ${LARGEST_EMBEDDED_KB} KB.`,
    changesMachine: false,
  },
  toolset: 'analysis',
  effect: 'read',
  changesMachine: true,
  keywords: 'excel xlsx spreadsheet monthly звіт таблиця ексель',
  positional: ['output_path'],
  example: {
    output_path: 'sales.xlsx',
    sheets_json: '[{"name":"Sales","sql":"select title, amount from Deals","totals":["amount"]}]',
  },
  input: {
    output_path: outputArguments.output_path.meta({
      requiredWhereListed: true,
      description: 'Ending in .xlsx',
    }),
    file_name: outputArguments.file_name.describe('Ending in .xlsx'),
    sheets_json: sheets.describe(
      '[{name, sql, totals}]. totals lists the columns to add up; an alias is a header',
    ),
    ...sqlSources,
    overwrite,
  },
  async run({ sheets_json: given, ...args }, context): Promise<Report> {
    const to = destinationOf(context, args, 'report.xlsx');
    const layout = layoutFor(to.path ?? to.name, undefined);
    if (layout.format !== 'xlsx')
      throw invalidArgument(
        'A report is a workbook.',
        "End the file's name in .xlsx. query saves other formats.",
      );
    const [{ runSql }, { sheetOf }] = await Promise.all([
      import('./run-sql.js'),
      import('./result-sheet.js'),
    ]);
    const results = await runSql(context, args, given);
    const made = await Promise.all(
      results.map((result, at) =>
        sheetOf(context, result, { name: '', ...given[at], isForPeople: true }),
      ),
    );
    const saved = await deliverFile(context, to, {
      bytes: context.tables.writeWorkbook(made),
      mimeType: mimeTypeOf(layout),
      ifTooLarge: 'Select fewer rows or columns, or use the suppa command.',
    });
    return {
      ...saved,
      sheets: made.map(({ name, columns }, at) => ({
        name,
        rows: results[at]?.rows.length ?? 0,
        columns,
      })),
    };
  },
});
