import * as z from 'zod';
import { invalidArgument, messageOf, type SuppaError } from '../../base/errors.js';
import { forAgent, forPerson, type Remark } from '../../base/notices.js';
import { fold } from '../../base/text/names.js';
import { idRanges } from '../../base/text/quote.js';
import {
  entityName,
  flag,
  jsonObject,
  localPath,
  shortText,
  someText,
} from '../../core/call/argument-types.js';
import type { FileContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import type { Slot } from '../../core/read/slots.js';
import { assertBatchFits } from '../../core/settings/policy.js';
import { assertNoPath } from '../files/assert-no-path.js';
import { givenFileInput, LARGEST_GIVEN_MB } from '../files/given-file.js';
import { BatchRun } from './batch-run.js';
import { DATE_ORDERS } from './cell-values.js';
import { Columns } from './columns.js';
import { entitySlots } from './entity-slots.js';
import { delimiterArgument } from './file-formats.js';
import { explainImport, leftOutOf, lossWarnings, type LeftOut } from './import-report.js';
import { importSteps } from './import-steps.js';
import { openTable, type Table } from './open-table.js';
import { describeRefusal, someRefusals, type Refusal } from './refusals.js';
import { saveRejects, type RejectsArguments } from './rejects-file.js';
import type { Survey } from './survey.js';

type Imported = LeftOut & {
  created: number;
  updated: number;
  unchanged: number;
  failed: number;
  refusals?: Refusal[];
  rejects_file?: string | undefined;
  /** Their numbers, where no file can hold them. */
  refused_rows?: string;
};

/** With no rejects file, the answer is the only place for the reasons. */
const MOST_REASONS = 100;
const MOST_RANGES = 1000;

const HOW_IT_READS =
  'Headers are field names or titles; relations and enums are titles or ids, or go by a column like category.code. ' +
  'The whole file is checked before any write.';

const input = {
  entity_name: entityName,
  file_path: localPath.optional().describe('CSV, TSV, XLSX, JSON or JSON Lines on this machine'),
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
  mapping_json: jsonObject.optional().describe('{"Header":"field"}; null skips a column'),
  sheet: shortText.optional().describe('Name or number'),
  delimiter: delimiterArgument.describe('Found from the header by default'),
  encoding: shortText.optional().describe('If not UTF-8, such as windows-1251'),
  date_order: z.enum(DATE_ORDERS).optional().describe('Settles 03/04/2027'),
  decimal: z.enum(['point', 'comma']).optional().describe('Settles 1,234'),
  clear_empty: flag('An empty cell clears its field').default(false),
  skip_invalid: flag('Import the other rows even if some are refused').default(false),
  skip_hidden: flag("Leave out a sheet's hidden rows").default(false),
  rejects_path: localPath.optional().describe('For refused rows; beside the file by default'),
};

function warningsOf({ used, ignored }: Columns, keys: Slot[]): Remark[] {
  const absent = keys.find((slot) => ![...used.values()].includes(slot));
  if (absent && used.size > 0)
    throw invalidArgument(
      `key_fields names ${absent.name}, but no column holds it.`,
      'Add the column, or map one to it with mapping_json.',
    );
  const hasIds = [...ignored.keys()].some((header) => fold(header) === 'id');
  return keys.length === 0 && hasIds
    ? [
        forPerson(
          'risk',
          'Every row becomes a new record. To update the records with these ids, give key_fields=id.',
          'Кожен рядок стане новим записом. Щоб оновити записи з цими id, передайте key_fields=id.',
        ),
      ]
    : [];
}

function invalidRows({ refusals, rows }: Survey): SuppaError {
  return invalidArgument(
    `${refusals.length} of ${rows} rows cannot be imported, so nothing was written. ${someRefusals(refusals).map(describeRefusal).join(' ')}`,
    'Mend them, or give skip_invalid=true to import the others.',
  );
}

function blockedWarning({ refusals, rows, newRows, updateCount }: Survey): Remark {
  const [create, update] = [newRows.count, updateCount];
  return forPerson(
    'not_applied',
    `${refusals.length} of ${rows} rows cannot be imported, so nothing would be written. Mend them, or give skip_invalid=true to add ${create} and change ${update}.`,
    `Рядків, які не можна імпортувати: ${refusals.length} із ${rows}, тож нічого не буде записано. Виправте їх або передайте skip_invalid=true, щоб додати ${create} і змінити ${update}.`,
    { create, update },
  );
}

async function reportRefused(
  context: FileContext,
  table: Table,
  refusals: Refusal[],
  args: RejectsArguments,
): Promise<Pick<Imported, 'failed' | 'refusals' | 'rejects_file' | 'refused_rows'>> {
  if (refusals.length === 0 || context.isRehearsal) return { failed: refusals.length };
  context.markIncomplete();
  if (context.disk.isAbsent) {
    const rows = refusals.map(({ row }) => row).toSorted((a, b) => a - b);
    if (rows.length > MOST_REASONS)
      context.note(
        forAgent(
          'more_rows',
          `refusals has the first ${MOST_REASONS}. Import the rest again for their reasons.`,
        ),
      );
    return {
      failed: rows.length,
      refused_rows: idRanges(rows, MOST_RANGES),
      refusals: someRefusals(refusals, MOST_REASONS),
    };
  }
  // The rows are written by now, so a file that cannot be saved must not fail the call.
  const saved = await saveRejects(context, table, refusals, args).catch((error: unknown) => {
    context.note(
      forPerson(
        'left_out',
        `No rejects file was saved. ${messageOf(error)} The refused rows are ${idRanges(refusals.map(({ row }) => row))}.`,
        `Файл із відхиленими рядками не збережено. ${messageOf(error)} Відхилені рядки: ${idRanges(refusals.map(({ row }) => row))}.`,
      ),
    );
    return undefined;
  });
  return { failed: refusals.length, refusals: someRefusals(refusals), rejects_file: saved };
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
    // Of two imports at once, the second waits, and then finds the rows of the first.
    if (args.key_fields) await context.claim(entity, ['import']);
    const columns = new Columns(
      entity,
      await entitySlots(context, entity),
      args.mapping_json ?? {},
    );
    const keys = [...new Set(args.key_fields?.map((name) => columns.named(name, 'key_fields')))];
    const [schema, table] = [
      await context.schemas.of(entity),
      await openTable(context, args, columns),
    ];
    // It brings a compressor, which no other call needs.
    const survey = new (await import('./survey.js')).Survey(context, schema, columns, {
      keys,
      dateOrder,
      decimal,
      clearEmpty,
      delimiter: table.delimiter,
    });
    await survey.take(table);
    if (survey.rows > 0) columns.assertMappingMet();
    const { rows, newRows, updateCount, refusals } = survey;
    const [creates, leftOut] = [newRows.count, leftOutOf(columns, table)];
    const isBlocked = refusals.length > 0 && !args.skip_invalid;
    // The survey counts the updates past this limit, and does not keep them.
    assertBatchFits(updateCount, context);
    return {
      target: {
        entity,
        id: null,
        title: `${rows} ${rows === 1 ? 'row' : 'rows'} of ${table.shown}`,
      },
      warnings: [
        ...(isBlocked ? [blockedWarning(survey)] : []),
        ...warningsOf(columns, keys),
        ...lossWarnings(survey),
      ],
      explain: () => explainImport(survey, columns, leftOut),
      resumable: keys.length > 0,
      async *steps() {
        if (isBlocked && context.isRehearsal)
          return { created: 0, updated: 0, unchanged: 0, failed: 0 };
        if (isBlocked) throw invalidRows(survey);
        const run = new BatchRun(context, creates + updateCount, rows);
        const report = (): ReturnType<typeof reportRefused> =>
          reportRefused(context, table, [...refusals, ...run.refused], args);
        try {
          return {
            ...(yield* importSteps(context, schema, survey, run)),
            unchanged: survey.unchanged,
            ...(await report()),
            ...leftOut,
          };
        } catch (error) {
          const { rejects_file: file, refused_rows: numbers } = await report();
          throw run.stoppedBy(
            error,
            numbers === undefined ? file : `the refused rows ${numbers}`,
            keys.length === 0 && survey.isInOrder,
          );
        }
      },
    };
  },
});
