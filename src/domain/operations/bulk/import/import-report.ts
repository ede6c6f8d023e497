import type { Table } from '../../tables/open-table.js';
import { entriesOf, textAt, type JsonObject } from '../../../base/json.js';
import type { Remark } from '../../../base/notices.js';
import { fold } from '../../../base/text/names.js';
import { clip, idRanges } from '../../../base/text/quote.js';
import type { Explanation } from '../../../core/call/plan.js';
import { sentenceOf } from '../../../core/load/drafts.js';
import type { LoadCounts, LoadRun } from '../../../core/load/load-run.js';
import type { LoadOptions, Problem, RowState } from '../../../core/load/source.js';
import type { TableSurvey } from '../../../core/load/table-survey.js';
import { describeRefusal, someRefusals, type Refusal } from '../../../core/write/refusals.js';
import type { Columns } from '../../tables/columns.js';
import type { FileSource } from './file-source.js';
import {
  blockedWarning,
  droppedLinks,
  IDS_IGNORED,
  notCleared,
  spelledOtherwise,
} from './import-warnings.js';
import type { Lacking } from './lacking-records.js';
import type { KeptRefusals } from './rejects-file.js';

const MOST_NAMED = 100;
const REPEATS = 'it repeats an earlier row';

/** What the import does not take of the file, each part with its reason. */
type LeftOut = {
  ignored_columns?: JsonObject;
  left_out_rows?: { rows: string; reason: string }[];
};

function leftOutOf({ ignored }: Columns, leftOut: Table['leftOut']): LeftOut {
  const byReason = new Map<string, number[]>();
  for (const { row, reason } of leftOut.toSorted((a, b) => a.row - b.row))
    if (!byReason.get(reason)?.push(row)) byReason.set(reason, [row]);
  const columns = [...ignored]
    .slice(0, MOST_NAMED)
    .map(([header, why]) => [header || '(no header)', why] as const);
  const rows = [...byReason].map(([reason, numbers]) => ({ rows: idRanges(numbers), reason }));
  const rest = [...byReason.values()].slice(MOST_NAMED).flat();
  return {
    ...(columns.length > 0 && { ignored_columns: Object.fromEntries(columns) }),
    ...(rows.length > 0 && {
      left_out_rows: [
        ...rows.slice(0, MOST_NAMED),
        ...(rest.length > 0
          ? [{ rows: idRanges(rest), reason: 'For reasons like those above.' }]
          : []),
      ],
    }),
  };
}

type Rows = { count: number; rows: string };

/** The rows that are neither written nor refused, and the records that have no row. */
type Remainder = LeftOut & {
  /** Repeats, and those that `mode` leaves out. */
  skipped?: number;
  conflicts?: Rows;
  not_cleared?: Rows & { columns: string[] };
  not_in_file?: Lacking | undefined;
};

export type Imported = Remainder &
  KeptRefusals & {
    created: number;
    updated: number;
    restored?: number;
    unchanged: number;
    failed: number;
  };

export type ImportedFile = { source: FileSource; table: Table; columns: Columns };

function rowsOf(states: RowState[]): Rows {
  const numbers = states.map(({ number }) => number).sort((a, b) => a - b);
  return { count: numbers.length, rows: idRanges(numbers, MOST_NAMED) };
}

/** What became of a file's rows in one run, or will. */
export class ImportReport {
  readonly rows: number;
  /** The rows that are at fault themselves. */
  readonly refusals: Refusal[];
  /** Those and the conflicts, in the order of the file. */
  readonly failures: Refusal[];
  private readonly counts: LoadCounts;
  private readonly remainder: Remainder;
  private readonly lookAlikes: RowState[];

  constructor(
    private readonly file: ImportedFile,
    survey: TableSurvey,
    run: LoadRun,
    { lacking, mode }: { lacking: Lacking | undefined; mode: LoadOptions['mode'] },
  ) {
    const failed = survey.rows
      .filter((row) => run.problemOf(row))
      .sort((a, b) => a.number - b.number);
    const conflicts = new Set(failed.filter((row) => run.problemOf(row)?.isConflict));
    const refusalOf = (row: RowState): Refusal => this.refusalFor(row, run.problemOf(row));
    this.rows = survey.rows.length;
    this.lookAlikes = survey.rows.filter((row) => row.isLookAlike && !run.problemOf(row));
    this.failures = failed.map(refusalOf);
    this.refusals = failed.filter((row) => !conflicts.has(row)).map(refusalOf);

    const kept = [...survey.uncleared.keys()];
    const counts = run.countsOf(survey);
    const differing = kept.filter(({ action }) => action === 'unchanged').length;
    this.counts = { ...counts, unchanged: counts.unchanged - differing };
    const columns = [...new Set([...survey.uncleared.values()].flat())].map(({ name }) =>
      this.headerOf(name),
    );
    const reason =
      mode === 'update'
        ? 'no record has its key, and mode is update'
        : 'a record has its key, and mode is create';
    const skipped = survey.rows.flatMap(({ action, number, isRepeat }) =>
      action === 'skipped' ? { row: number, reason: isRepeat ? REPEATS : reason } : [],
    );
    this.remainder = {
      ...(skipped.length > 0 && { skipped: skipped.length }),
      ...(conflicts.size > 0 && { conflicts: rowsOf([...conflicts]) }),
      ...(kept.length > 0 && { not_cleared: { ...rowsOf(kept), columns } }),
      ...leftOutOf(file.columns, [...file.table.leftOut, ...skipped]),
      ...(lacking && { not_in_file: lacking }),
    };
  }

  answer(): Imported {
    const { create, update, restore, unchanged } = this.counts;
    return {
      created: create,
      updated: update,
      ...(restore > 0 && { restored: restore }),
      unchanged,
      failed: this.failures.length,
      ...this.remainder,
    };
  }

  /** What a dry run says beside its rows: how the file was read, and what is left out of it. */
  explanation(): Explanation {
    const used = [...this.file.columns.used];
    const { ignored_columns = {}, left_out_rows = [], not_in_file: lacking } = this.remainder;
    const refusals = [...someRefusals(this.refusals), ...someRefusals(this.conflicts())];
    return {
      skipped: { unchanged: this.counts.unchanged, refused: this.failures.length },
      warnings: this.notices(),
      summary: {
        ...(refusals.length > 0 && { refusals }),
        columns: Object.fromEntries(used.map(([header, { name }]) => [header, name])),
        ...this.remainder,
      },
      details: {
        columns: used.map(([header, { name }]) => (header === name ? name : `${header} → ${name}`)),
        ignored_columns: entriesOf(ignored_columns).map(
          ([name, why]) => `${name}: ${textAt(why) ?? ''}`,
        ),
        left_out_rows: left_out_rows.map(
          ({ rows, reason }) => `${/^\d+$/.test(rows) ? 'Row' : 'Rows'} ${rows}: ${reason}`,
        ),
        refusals: refusals.map(describeRefusal),
        not_in_file: lacking && `${lacking.count} (#${clip(lacking.ids, 200)})`,
      },
    };
  }

  /** What would be lost or doubled. */
  warnings(isBlocked: boolean): Remark[] {
    const { source, columns } = this.file;
    const hasIds = [...columns.ignored.keys()].some((header) => fold(header) === 'id');
    const isKeyless = source.tables.every(({ keys }) => keys.length === 0);
    return [
      ...(isBlocked ? [blockedWarning(this.refusals.length, this.rows, this.counts)] : []),
      ...(hasIds && isKeyless ? [IDS_IGNORED] : []),
      ...[...source.droppedLinks].map(([header, count]) => droppedLinks(header, count)),
    ];
  }

  notices(): Remark[] {
    const { not_cleared: kept } = this.remainder;
    return [
      ...(kept ? [notCleared(kept)] : []),
      ...(this.lookAlikes.length > 0 ? [spelledOtherwise(rowsOf(this.lookAlikes).rows)] : []),
    ];
  }

  private conflicts(): Refusal[] {
    const refused = new Set(this.refusals.map(({ row }) => row));
    return this.failures.filter(({ row }) => !refused.has(row));
  }

  private refusalFor({ number }: RowState, problem: Problem | undefined): Refusal {
    const { reason = '', detail, next, field } = problem ?? {};
    const column = field && this.headerOf(field);
    return {
      row: number,
      column,
      reason: sentenceOf(detail ? `${reason} (${detail})` : reason, next),
    };
  }

  private headerOf(name: string): string {
    const { used } = this.file.columns;
    return used.has(name) ? name : ([...used].find(([, slot]) => slot.name === name)?.[0] ?? name);
  }
}
