import { invalidArgument, type SuppaError } from '../../../base/errors.js';
import type { CallContext } from '../../../core/call/call-context.js';
import type { Plan } from '../../../core/call/plan.js';
import { LoadRun } from '../../../core/load/load-run.js';
import { loadSteps } from '../../../core/load/load-steps.js';
import { Load } from '../../../core/load/load.js';
import type { LoadOptions } from '../../../core/load/source.js';
import { describeRefusal, someRefusals } from '../../../core/write/refusals.js';
import { ImportReport, type Imported, type ImportedFile } from './import-report.js';
import { lackingRecords } from './lacking-records.js';
import { keepRefused, type RejectsArguments } from './rejects-file.js';

export interface ImportArguments extends RejectsArguments {
  mode?: LoadOptions['mode'];
  if_deleted?: LoadOptions['ifDeleted'];
  skip_invalid: boolean;
}

function invalidRows({ refusals, rows }: ImportReport): SuppaError {
  return invalidArgument(
    `${refusals.length} of ${rows} rows cannot be imported, so nothing was written. ${someRefusals(refusals).map(describeRefusal).join(' ')}`,
    'Mend them, or give skip_invalid=true to import the others.',
  );
}

/** The whole file is judged first, and one refused row stops it unless the caller says otherwise. */
export async function planImport(
  context: CallContext,
  file: ImportedFile,
  args: ImportArguments,
): Promise<Plan<Imported>> {
  const { source, table } = file;
  const load = await Load.survey(context, source, { mode: args.mode, ifDeleted: args.if_deleted });
  const [survey] = load.surveys;
  if (!survey) throw new TypeError('A file is one table.');
  const lacking = table.isComputed ? undefined : await lackingRecords(context, survey);
  const reportOf = (run: LoadRun): ImportReport =>
    new ImportReport(file, survey, run, { lacking, mode: args.mode });
  let report = reportOf(new LoadRun(context, load));
  const isBlocked = report.refusals.length > 0 && !args.skip_invalid;
  const isKeyed = survey.table.keys.length > 0;
  return {
    target: {
      entity: survey.table.entity,
      id: null,
      title: `${report.rows} ${report.rows === 1 ? 'row' : 'rows'} of ${source.name}`,
    },
    warnings: report.warnings(isBlocked),
    explain: () => report.explanation(),
    // A second run of `amount * 1.1` would start from what the first has written.
    resumable: isKeyed && !table.isComputed,
    async *steps() {
      if (isBlocked && !context.isRehearsal) throw invalidRows(report);
      const run = new LoadRun(context, load);
      try {
        if (!isBlocked) yield* loadSteps(run);
      } catch (error) {
        const { rejects_file: saved, refused_rows: rows } = await keepRefused(
          context,
          table,
          reportOf(run).failures,
          args,
        );
        const rejects = rows === undefined ? saved : `the refused rows ${rows}`;
        throw run.batch.stoppedBy(
          error,
          rejects,
          !isKeyed && source.isInOrder && !table.isComputed,
        );
      }
      report = reportOf(run);
      if (!context.isRehearsal) report.notices().forEach(context.note);
      return { ...report.answer(), ...(await keepRefused(context, table, report.failures, args)) };
    },
  };
}
