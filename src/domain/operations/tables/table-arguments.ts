import * as z from 'zod';
import { flag, localPath, recordId, shortText, someText } from '../../core/call/argument-types.js';
import { givenFileInput } from '../files/given-file.js';
import { DATE_ORDERS } from './cell-values.js';
import { delimiterArgument } from './file-formats.js';

/** The ways to give a file of rows. */
export const fileArguments = {
  file_path: localPath
    .optional()
    .describe('CSV, TSV, XLSX, XLS, ODS, JSON or JSON Lines on this machine'),
  file_id: recordId.optional().describe('Such a file that is attached in the tenant'),
  ...givenFileInput,
  file_name: givenFileInput.file_name.describe(
    'Needed with content_base64. Its ending gives the format: .xlsx, .csv, .tsv, .json or .jsonl',
  ),
  content: someText.optional().meta({
    takesJson: true,
    description: 'CSV or JSON text, instead of a file',
    sharedDescription: 'CSV or JSON text',
  }),
};

/** What settles how a file is read. */
export const tableArguments = {
  header_row: z
    .int()
    .min(0)
    .optional()
    .describe('Found by default. With 0 the columns are A, B, C'),
  sheet: shortText.optional().describe('Name or number'),
  delimiter: delimiterArgument.describe('Found from the header by default'),
  encoding: shortText.optional().describe('If not UTF-8, such as windows-1251'),
  date_order: z.enum(DATE_ORDERS).optional().describe('Settles 03/04/2027'),
  decimal: z.enum(['point', 'comma']).optional().describe('Settles 1,234'),
  skip_hidden: flag("Leave out a sheet's hidden rows").default(false),
  every_row: flag('No row is a total, a balance or a heading').default(false),
};
