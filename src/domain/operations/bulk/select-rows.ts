import * as z from 'zod';
import { inBatches } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import { idRanges } from '../../base/text/quote.js';
import { recordId } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import type { Arguments } from '../../core/call/define-operation.js';
import type { Explanation, Selection } from '../../core/call/plan.js';
import { explainEmpty } from '../../core/read/explain-empty.js';
import { PAGE_SIZE } from '../../core/read/paging.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { rowsById, scanRows } from '../../core/read/read-rows.js';
import { titleProjection } from '../../core/read/titles.js';
import { assertBatchFits } from '../../core/settings/policy.js';
import type { Refusal } from '../../core/write/refusals.js';
import { filtersArgument, where } from '../../platform/filters.js';
import { mergeProjections, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';

export const selectionArguments = {
  record_ids: z.array(recordId).min(1).max(100_000).optional(),
  filters_json: filtersArgument.describe('As in search_records. With record_ids, both must hold'),
};

export interface Selected {
  /** The filter as it was sent. */
  selection: Selection;
  rows: Row[];
  /** Of `record_ids`: those that are missing, deleted, hidden or outside the filter. */
  not_found: number[];
  /** Reads some of the rows again, as they are now. One that no longer matches is refused. */
  reread: (ids: number[]) => Promise<{ rows: Row[]; refused: Refusal[] }>;
}

const NO_LONGER_MATCHES = 'It was deleted, or no longer matches the filter, so it was left alone.';

export function assertSelects({
  record_ids,
  filters_json = [],
}: Arguments<typeof selectionArguments>): void {
  if (record_ids || filters_json.length > 0) return;
  throw invalidArgument(
    'Neither record_ids nor a filter says which records.',
    'Give record_ids, or filters_json with at least one condition.',
  );
}

/** The rows of a batch, read before any write so that each goes out by its id. */
export async function selectRows(
  context: PlanContext,
  entity: string,
  args: Arguments<typeof selectionArguments> & { prepared?: Selection },
  defaults: Projection,
): Promise<Selected> {
  const ids = [...new Set(args.record_ids)];
  const { filters, text } = args.prepared ?? {
    filters: await prepareFilters(context, entity, args.filters_json),
  };
  assertBatchFits(
    ids.length > 0 ? ids.length : await context.records.count(entity, { filters, text }),
    context,
  );
  const parts =
    ids.length > 0
      ? inBatches(ids, PAGE_SIZE).map((some) => [where('id', 'in', some), ...filters])
      : [filters];
  const fields = mergeProjections(titleProjection(await context.schemas.of(entity)), defaults);
  const valuesOf = async (some: number[]): Promise<Row[]> => [
    ...(
      await rowsById(context, entity, some, { defaults: fields, includeDeletedRelations: true })
    ).values(),
  ];
  // The filter is judged as a search judges it, and the values are read apart, with their deleted links.
  const matching: number[] = [];
  for (const part of parts)
    for await (const page of scanRows(context, entity, { filters: part, text, fields: {} }))
      matching.push(...page.map(({ id }) => id));
  const rows = await valuesOf(matching);

  const byId = new Map(rows.map((row) => [row.id, row]));
  async function reread(some: number[]): ReturnType<Selected['reread']> {
    if (context.isRehearsal) return { rows: some.flatMap((id) => byId.get(id) ?? []), refused: [] };
    const [now, still] = await Promise.all([
      valuesOf(some),
      filters.length > 0 || text
        ? rowsById(context, entity, some, { defaults: {}, filters, text })
        : undefined,
    ]);
    const kept = now.filter(({ id }) => still?.has(id) ?? true);
    const gone = some.filter((id) => !kept.some((row) => row.id === id));
    return { rows: kept, refused: gone.map((row) => ({ row, reason: NO_LONGER_MATCHES })) };
  }
  if (rows.length === 0 && ids.length === 0) await explainEmpty(context, entity, { filters, text });
  const not_found = ids.filter((id) => !byId.has(id));
  return { selection: { filters, text }, rows, not_found, reread };
}

export type Accounted = {
  records: number;
  failed: number;
  failures?: { ids: number[]; reason: string }[];
  not_found?: number[];
};

/** Names every row that was asked for and not written. Rows that failed alike share an entry. */
export function accountFor({ rows, not_found }: Selected, refused: Refusal[]): Accounted {
  const byReason = new Map<string, number[]>();
  for (const { row, reason } of refused.toSorted((a, b) => a.row - b.row))
    byReason.set(reason, [...(byReason.get(reason) ?? []), row]);
  return {
    records: rows.length,
    failed: refused.length + not_found.length,
    ...(refused.length > 0 && {
      failures: [...byReason].map(([reason, ids]) => ({ ids, reason })),
    }),
    ...(not_found.length > 0 && { not_found }),
  };
}

/** What the preview of a batch says beside its rows: its filter, and what it leaves out. */
export function explainBatch(selected: Selected, refused: Refusal[], unchanged = 0): Explanation {
  const account = accountFor(selected, refused);
  const { failed, failures = [], not_found } = account;
  return {
    selection: selected.selection,
    skipped: { unchanged, refused: failed },
    summary: account,
    details: {
      left_out: failures.map(({ ids, reason }) => `#${idRanges(ids)}: ${reason}`),
      not_found: not_found && `#${idRanges(not_found)}`,
    },
  };
}
