import { invalidArgument } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import type { Page } from '../../core/call/answer.js';
import { paging } from '../../core/call/argument-types.js';
import type { CallContext } from '../../core/call/call-context.js';
import { defineOperation, type Arguments } from '../../core/call/define-operation.js';
import { readPage } from '../../core/read/paging.js';
import { deliverFile, type Delivered } from '../files/deliver-file.js';
import { backupArgument } from '../snapshots/backup-argument.js';
import { destinationOf, layoutFor, mimeTypeOf, outputArguments } from '../tables/table-output.js';
import { sqlSources, sqlText } from './sql-arguments.js';

const input = {
  sql: sqlText,
  ...sqlSources,
  backup: backupArgument
    .optional()
    .meta({ listedOn: 'local', description: 'Ask a backup: its id, or latest' }),
  ...paging(100),
  // It replaces no file, so that hosts may run a query without asking, as they do any read.
  output_path: outputArguments.output_path.describe(
    'Saves all rows as a new .csv, .xlsx or .jsonl',
  ),
  file_name: outputArguments.file_name.describe('Returns all rows as .csv, .xlsx or .jsonl'),
};

type Given = Arguments<typeof input>;
type Saved = Delivered & { rows: number; columns: string[] };

function answerPage({ sql, ...args }: Given, context: CallContext): Promise<Page<JsonObject>> {
  return readPage(context, args, async (window) => {
    const { runOneSql } = await import('./run-sql.js');
    const result = await runOneSql(context, args, { sql, ...window });
    if (result.rows.length === 0)
      context.note(
        forAgent('empty', `The query gives no rows${args.offset > 0 ? ' past that offset' : ''}.`),
      );
    if (context.present && context.shell === 'mcp')
      context.present({
        legend: await (await import('./result-legend.js')).legendOfResult(context, result),
      });
    return result.rows.map((row) =>
      Object.fromEntries(result.columns.map(({ name }, at) => [name, row[at] ?? null])),
    );
  });
}

async function saveRows({ sql, ...args }: Given, context: CallContext): Promise<Saved> {
  const to = destinationOf(context, args, 'query.csv');
  const layout = layoutFor(to.path ?? to.name, undefined);
  const [{ runOneSql }, { pagesOf, sheetOf }] = await Promise.all([
    import('./run-sql.js'),
    import('./result-sheet.js'),
  ]);
  const result = await runOneSql(context, args, { sql });
  const columns = result.columns.map(({ name }) => name);
  const bytes =
    layout.format === 'xlsx'
      ? context.tables.writeWorkbook([
          await sheetOf(context, result, { name: 'Query', isForPeople: false }),
        ])
      : context.tables.write(
          { ...layout, columns },
          pagesOf(result.rows, (row) => row),
        );
  const ifTooLarge = 'Select fewer rows or columns, or use the suppa command.';
  const saved = await deliverFile(context, to, { bytes, mimeType: mimeTypeOf(layout), ifTooLarge });
  return { ...saved, rows: result.rows.length, columns };
}

async function pastContext(call: CallContext, name: string, args: Given): Promise<CallContext> {
  if (args.scope_json)
    throw invalidArgument('scope_json narrows only a tenant.', 'Filter a backup with where.');
  const { noteGaps, openBackup } = await import('../snapshots/find-backup.js');
  const backup = await openBackup(call, name);
  const [{ alias }, at] = [backup.context.tenant, call.calendar.clockTime(Date.parse(backup.time))];
  call.note(
    forAgent(
      'interpreted',
      `The tables are those of ${alias} at ${at}, in the backup ${backup.id}.`,
    ),
  );
  await noteGaps(call, backup);
  return backup.context;
}

export const query = defineOperation({
  name: 'query',
  summary:
    'Answer a question with one SQLite select over entities and files: joins, ranks, ratios. ' +
    'An entity is a table and a field a column. A relation is an id and an enum its value; ' +
    "title_of('Deals.company',company) names either. A to-many field is a table Deals_tags(record,value). " +
    'Tasks.status is active or inprogress (open), deferred, completed or cancelled. ' +
    "Times are local, as '2027-01-25 18:00:00'. 1/2 is 0. " +
    'Also me(), median(x), percentile(x,90), json_each(days(a,b)), json_each(months(a,b)).',
  toolset: 'analysis',
  effect: 'read',
  card: 'chart',
  keywords:
    'sql join rank top share percent reconcile pivot median запит звірка рейтинг частка медіана',
  example: { sql: 'select stage, sum(amount) as total from Deals group by stage' },
  input,
  async run(args, call): Promise<Page<JsonObject> | Saved> {
    const context = args.backup === undefined ? call : await pastContext(call, args.backup, args);
    return (args.output_path ?? args.file_name) === undefined
      ? answerPage(args, context)
      : saveRows(args, context);
  },
});
