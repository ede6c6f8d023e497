import * as z from 'zod';
import { invalidArgument } from '../../../base/errors.js';
import {
  entityName,
  flag,
  jsonObject,
  localPath,
  shortText,
  someText,
} from '../../../core/call/argument-types.js';
import { defineOperation, type Arguments } from '../../../core/call/define-operation.js';
import type { Plan } from '../../../core/call/plan.js';
import { ifDeleted, LOAD_MODES } from '../../../core/load/source.js';
import { entitySlots } from '../../../core/read/entity-slots.js';
import type { Slot } from '../../../core/read/slots.js';
import { assertNoPath } from '../../files/assert-no-path.js';
import { givenFileInput, LARGEST_GIVEN_MB } from '../../files/given-file.js';
import { DATE_ORDERS } from '../table/cell-values.js';
import { Columns } from '../table/columns.js';
import { delimiterArgument } from '../table/file-formats.js';
import { openTable } from '../table/open-table.js';
import type { Imported } from './import-report.js';
import { assertNoStrayColumn } from './stray-columns.js';

const HOW_IT_READS =
  'Headers are field names or titles; relations and enums are titles or ids, or go by a column like category.code. ' +
  'The whole file is checked before any write.';

const input = {
  entity_name: entityName,
  file_path: localPath
    .optional()
    .describe('CSV, TSV, XLSX, XLS, ODS, JSON or JSON Lines on this machine'),
  ...givenFileInput,
  file_name: givenFileInput.file_name.describe(
    'Needed with content_base64. Its ending gives the format: .xlsx, .csv, .tsv, .json or .jsonl',
  ),
  content: someText.optional().meta({
    takesJson: true,
    description: 'CSV or JSON text, instead of a file',
    sharedDescription: 'CSV or JSON text',
  }),
  key_fields: z
    .array(shortText)
    .min(1)
    .max(10)
    .optional()
    .describe(
      'Update the record that has the same values in these, so a rerun makes no duplicates',
    ),
  mode: z
    .enum(LOAD_MODES)
    .optional()
    .describe('With key_fields: update adds no record, and create changes none'),
  overwrite_newer: flag("Also update records that were changed after the row's updatedAt").default(
    false,
  ),
  if_deleted: ifDeleted,
  mapping_json: jsonObject.optional().describe('{"Header or letter":"field"}; null skips a column'),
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
  clear_empty: flag('An empty cell clears its field').default(false),
  skip_invalid: flag('Import the other rows even if some are refused').default(false),
  skip_hidden: flag("Leave out a sheet's hidden rows").default(false),
  every_row: flag('No row is a total, a balance or a heading').default(false),
  rejects_path: localPath.optional().describe('For refused rows; beside the file by default'),
};

function keysOf(
  columns: Columns,
  { key_fields: names = [], mode = 'create' }: Arguments<typeof input>,
): Slot[] {
  if (names.length === 0 && mode !== 'create')
    throw invalidArgument(`mode=${mode} needs a key to find the records by.`, 'Give key_fields.');
  return [...new Set(names.map((name) => columns.named(name, 'key_fields')))];
}

function assertKeysMet({ used }: Columns, keys: Slot[]): void {
  const absent = keys.find((slot) => ![...used.values()].includes(slot));
  if (!absent) return;
  throw invalidArgument(
    `key_fields names ${absent.name}, but no column holds it.`,
    'Add the column, or map one to it with mapping_json.',
  );
}

export const importRecords = defineOperation({
  name: 'import_records',
  summary: `Create or update records from a spreadsheet, without reading its rows yourself. ${HOW_IT_READS}`,
  whenShared: {
    summary: `Create or update records from a spreadsheet of up to ${LARGEST_GIVEN_MB} MB, given as text or in base64. ${HOW_IT_READS}`,
  },
  toolset: 'bulk',
  effect: 'change',
  gate: 'dry_run',
  positional: ['entity_name', 'file_path'],
  example: { entity_name: 'Deals', file_path: 'deals.csv', key_fields: 'code' },
  input,
  async plan(args, context): Promise<Plan<Imported>> {
    const { entity_name: entity, date_order: dateOrder, decimal, clear_empty: clearEmpty } = args;
    assertNoPath(
      context,
      { file_path: args.file_path, rejects_path: args.rejects_path },
      'Give content or content_base64. The answer names the refused rows.',
    );
    const columns = new Columns(
      entity,
      await entitySlots(context, entity),
      args.mapping_json ?? {},
    );
    const keys = keysOf(columns, args);
    const table = await openTable(context, args, columns);
    await assertNoStrayColumn(table, columns);
    // The engine brings a compressor, which no other call needs.
    const [{ FileSource }, { planImport }] = await Promise.all([
      import('./file-source.js'),
      import('./plan-import.js'),
    ]);
    const keepsNewer = keys.length > 0 && args.mode !== 'create' && !args.overwrite_newer;
    const options = {
      keys,
      dateOrder,
      decimal,
      clearEmpty,
      keepsNewer,
      delimiter: table.delimiter,
    };
    const source = new FileSource(context, table, columns, options);
    const plan = await planImport(context, { source, table, columns }, args);
    if (columns.used.size > 0) {
      columns.assertMappingMet();
      assertKeysMet(columns, keys);
    }
    return plan;
  },
});
