import * as z from 'zod';
import { invalidArgument } from '../../../base/errors.js';
import {
  entityName,
  flag,
  jsonObject,
  localPath,
  shortText,
} from '../../../core/call/argument-types.js';
import { defineOperation, type Arguments } from '../../../core/call/define-operation.js';
import type { Plan } from '../../../core/call/plan.js';
import { ifDeleted, LOAD_MODES } from '../../../core/load/source.js';
import { entitySlots } from '../../../core/read/entity-slots.js';
import type { Slot } from '../../../core/read/slots.js';
import { assertNoSources, sqlSources, sqlText } from '../../analysis/sql-arguments.js';
import { assertNoPath } from '../../files/assert-no-path.js';
import { givesFile, LARGEST_GIVEN_MB } from '../../files/given-file.js';
import { Columns } from '../../tables/columns.js';
import { openReadings, tableIn } from '../../tables/open-table.js';
import { fileArguments, tableArguments } from '../../tables/table-arguments.js';
import type { Imported } from './import-report.js';
import { assertNoStrayColumn } from './stray-columns.js';

const HOW_IT_READS =
  'Headers are field names or titles; relations and enums are titles or ids, or go by a column like category.code. ' +
  'The whole file is checked before any write.';

const input = {
  entity_name: entityName,
  ...fileArguments,
  sql: sqlText
    .optional()
    .describe('A select as in query, instead of a file. Its columns are the fields'),
  ...sqlSources,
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
  ...tableArguments,
  clear_empty: flag('An empty cell clears its field').default(false),
  skip_invalid: flag('Import the other rows even if some are refused').default(false),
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
  summary: `Create or update records from a spreadsheet or a select, without reading its rows yourself. ${HOW_IT_READS}`,
  whenShared: {
    summary: `Create or update records from a spreadsheet of up to ${LARGEST_GIVEN_MB} MB, given as text or in base64, or from a select. ${HOW_IT_READS}`,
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
    if (args.sql !== undefined) {
      if (givesFile(args) || (args.file_path ?? args.file_id) !== undefined)
        throw invalidArgument(
          'The call gives both sql and a file.',
          'Give the file in files_json, and select from it.',
        );
      const { planComputed } = await import('./plan-computed.js');
      return planComputed(context, columns, keys, { ...args, sql: args.sql });
    }
    assertNoSources(args);
    const table = await tableIn(context, await openReadings(context, args), args, columns);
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
