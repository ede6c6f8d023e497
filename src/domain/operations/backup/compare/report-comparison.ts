import type { Window } from '../../../ports/records-api.js';
import { forAgent } from '../../../base/notices.js';
import type { CallContext, ReadContext } from '../../../core/call/call-context.js';
import { moreRows, rowsFitting } from '../../../core/trimming/fit-answer.js';
import type { SavedFile } from '../../../ports/local-files.js';
import { modelOfBackup } from '../../schema/as-code/backup-model.js';
import { changeText } from '../../schema/as-code/change.js';
import { diffModels } from '../../schema/as-code/diff-models.js';
import { narrowedModel } from '../../schema/as-code/model.js';
import { readModel } from '../../schema/as-code/read-model.js';
import type { Backup } from '../../snapshots/backup.js';
import { noteGaps, openBackup } from '../../snapshots/find-backup.js';
import type { EntityShape } from '../../snapshots/snapshot.js';
import { STRUCTURE } from '../entity-kinds.js';
import { LiveTenant } from '../live-tenant.js';
import { comparisonWorkbook } from './comparison-workbook.js';
import { Comparison, rowCounter } from './comparison.js';
import { Counterparts } from './counterparts.js';
import { Differences, fieldNameOf, type Difference, type EntityCounts } from './differences.js';
import { scopeOf, type ScopeRequest } from './scope.js';
import { shortened, type Sides } from './shown-values.js';

export interface CompareRequest extends ScopeRequest {
  backup: string;
  to?: string | undefined;
  output_path?: string | undefined;
  overwrite?: boolean | undefined;
  limit: number;
  offset: number;
}

/** A record that was added or deleted, or one field of one that was changed. */
type ShownRow = Pick<Difference, 'change' | 'id' | 'title' | 'of'> &
  Partial<Sides> & {
    entity: string;
    field?: string;
  };

export type BackupComparison = Partial<SavedFile> & {
  backup: string;
  made_at: string;
  /** A backup's id, or `now`. */
  to: string;
  identical: boolean;
  counts: EntityCounts[];
  schema: string[];
  not_compared: { entity?: string; field?: string; reason: string }[];
  rows?: ShownRow[];
};

function shownRows({ table, change, id, title, of, fields }: Difference): ShownRow[] {
  const record = { entity: table.entity, id, title, of, change };
  if (fields.length === 0) return [record];
  return fields.map((one) => ({
    ...record,
    field: fieldNameOf(one),
    ...(one.column && shortened(one)),
  }));
}

/** What a partial backup was made of, where the call names nothing itself. */
const namesIn = (backups: Backup[], asked: string[] | undefined): string[] | undefined =>
  backups
    .map(({ stored }) => stored.manifest.entity_names)
    .reduce(
      (names, own) => (own && (names?.filter((one) => own.includes(one)) ?? own)) ?? names,
      asked ?? null,
    ) ?? undefined;

/** Nothing, if a backup lacks its schema. */
async function schemaChanges(
  context: CallContext,
  before: Backup,
  after: Backup | undefined,
  asked: string[] | undefined,
): Promise<string[] | undefined> {
  const names = namesIn(after ? [before, after] : [before], asked);
  const [old, now] = await Promise.all([
    modelOfBackup(before),
    after ? modelOfBackup(after) : readModel(context, names),
  ]);
  return (
    old && now && diffModels(narrowedModel(now, names), narrowedModel(old, names)).map(changeText)
  );
}

async function pageOfRows(
  context: ReadContext,
  differences: Differences,
  { limit, offset }: Window,
): Promise<{ rows: ShownRow[]; total: number }> {
  const { all, maxRecords = Infinity } = context.limits;
  const end = offset + Math.min(all ? Infinity : limit, maxRecords);
  const rows: ShownRow[] = [];
  let total = 0;
  for await (const page of differences.pages())
    for (const row of page.flatMap(shownRows))
      if ((total += 1) > offset && total <= end) rows.push(row);
  return { rows, total };
}

function notCompared(
  { missing, tables }: Comparison,
  later: Backup | undefined,
  asked: ScopeRequest,
): BackupComparison['not_compared'] {
  const isNew = ({ entity }: EntityShape): boolean =>
    !asked.entity_names &&
    ![...tables, ...missing].some((one) => one.entity === entity) &&
    !STRUCTURE.includes(entity);
  return [
    ...missing,
    ...(later?.shapes.filter(isNew) ?? []).map(({ entity }) => ({
      entity,
      reason: 'only the second backup has it',
    })),
    ...tables.flatMap(({ entity, unmatched }) =>
      unmatched.map(({ slot, reason }) => ({ entity, field: slot.name, reason })),
    ),
  ];
}

export async function reportComparison(
  context: CallContext,
  request: CompareRequest,
): Promise<BackupComparison> {
  const before = await openBackup(context, request.backup);
  const later = request.to === undefined ? undefined : await openBackup(context, request.to);
  for (const backup of later ? [before, later] : [before]) await noteGaps(context, backup);
  const sides = new Counterparts(before, later ?? (await LiveTenant.open(context)));
  if (!sides.sharesIds)
    context.note(
      forAgent(
        'interpreted',
        `The backup is of ${before.context.tenant.alias}, so records are paired by their values, and files compared by their names.`,
      ),
    );
  const scope = await scopeOf(
    before,
    request,
    ({ entity }) => sides.sharesIds || !STRUCTURE.includes(entity),
  );
  const [comparison, schema] = await Promise.all([
    Comparison.open(sides, scope, rowCounter(context)),
    request.record_ids ? [] : schemaChanges(context, before, later, request.entity_names),
  ]);
  const differences = new Differences(comparison, context.language);
  const not_compared = [
    ...(schema ? [] : [{ reason: 'a backup lacks its schema' }]),
    ...notCompared(comparison, later, request),
  ];
  const summary = (): BackupComparison => ({
    backup: before.id,
    made_at: before.time,
    to: later?.id ?? 'now',
    identical: differences.counts.length + (schema?.length ?? 0) + not_compared.length === 0,
    counts: differences.counts,
    schema: schema ?? [],
    not_compared,
  });
  if (request.output_path !== undefined) {
    const to = {
      path: request.output_path,
      name: `changes-since-${before.id}.xlsx`,
      overwrite: request.overwrite,
    };
    const saved = await context.disk.save(
      to,
      comparisonWorkbook(context, differences, schema ?? []),
    );
    return { ...summary(), ...saved };
  }
  const { rows, total } = await pageOfRows(context, differences, request);
  const shown = rowsFitting(rows, summary(), context.limits.maxChars);
  if (request.offset + shown.length < total) context.note(moreRows(request.offset + shown.length));
  return { ...summary(), rows: shown };
}
