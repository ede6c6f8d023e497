import { inBatches, inRequests, ROWS_AT_ONCE } from '../../../base/batches.js';
import { SuppaError } from '../../../base/errors.js';
import type { JsonObject } from '../../../base/json.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import { isPlaceholder } from '../../../core/call/changed-row.js';
import type { Steps } from '../../../core/call/plan.js';
import { findRow, rowsById } from '../../../core/read/read-rows.js';
import { scanRows } from '../../../core/read/scan.js';
import { rowOf, slotProjection, valueIn } from '../../../core/read/slots.js';
import { inChunks, writeRows } from '../../../core/write/in-chunks.js';
import { impliedValues } from '../../../core/write/rules/entity-rules.js';
import { holdsValues } from '../../../core/write/unchanged-updates.js';
import { where } from '../../../platform/filters.js';
import type { Row } from '../../../ports/records-api.js';
import type { BatchRun } from '../batch-run.js';
import { refusalOf } from '../refusals.js';
import { updateOf, type UpdateStep } from '../row-changes.js';
import { changesFor, slotsToInsert, type Draft } from './drafts.js';
import { keyOf } from './keys.js';
import { goesByValues, type SourceTable } from './source.js';

export type Change = { id: number; draft: Draft };
/** For each draft, the record's id or why it was refused. */
export type Outcomes = Map<Draft, number | string>;

type NewRow = { number: number; draft: Draft; values: JsonObject };

export const GONE = 'its record was deleted while the copy ran';

export async function currentRows(
  context: ReadContext,
  { entity, slots }: SourceTable,
  ids: number[],
): Promise<Map<number, Row>> {
  if (ids.length === 0) return new Map();
  const defaults = await slotProjection(context, slots);
  return rowsById(context, entity, ids, { defaults, includeDeletedRelations: true });
}

/** The writes to one entity. */
export class TableWriter {
  private newestBefore: number | undefined;

  constructor(
    private readonly context: PlanContext,
    private readonly table: SourceTable,
    private readonly run: BatchRun,
    /** Told of each tabular row that the tenant would not delete. */
    private readonly onKept: (id: number, reason: string) => void,
  ) {}

  async *insert(drafts: Draft[]): Steps<Outcomes> {
    const { entity } = this.table;
    const [from, rows] = [this.run.refused.length, await this.newRows(drafts)];
    const { isRehearsal } = this.context;
    const since = isRehearsal ? 0 : await this.newestId();
    const rehearsed = new Map<Draft, number>();
    for (const batch of inRequests(rows, ({ values }) => values))
      yield* this.run.send(
        batch,
        (some) => ({
          kind: 'insert',
          entity,
          rows: some.map(({ values }) => values),
          returning: {},
          findOut: () => this.allMade(some),
        }),
        (some) => this.assertNoneKept(some),
        (some, made) => some.forEach(({ draft }, at) => rehearsed.set(draft, made[at]?.id ?? 0)),
      );

    const refused = this.refusedSince(from);
    const made = isRehearsal
      ? rehearsed
      : await this.madeOf(
          rows.filter(({ number }) => !refused.has(number)),
          since,
        );
    const unseen =
      'it was written, but cannot be found by its key, so another run would write it again';
    return new Map(drafts.map((one) => [one, refused.get(one.number) ?? made.get(one) ?? unseen]));
  }

  async *update(changes: Change[]): Steps<Outcomes> {
    const from = this.run.refused.length;
    yield* inChunks(this.context, this.table.entity, changes, (chunk) => this.updateChunk(chunk));
    const refused = this.refusedSince(from);
    return new Map(changes.map(({ id, draft }) => [draft, refused.get(draft.number) ?? id]));
  }

  async *remove(ids: number[]): Steps<number> {
    const [{ entity }, from] = [this.table, this.run.refused.length];
    for (const batch of inBatches(ids, ROWS_AT_ONCE))
      yield* this.run.send(
        batch.map((number) => ({ number })),
        (some) => ({ kind: 'remove', entity, ids: some.map(({ number }) => number) }),
      );
    const refused = this.refusedSince(from);
    for (const [id, reason] of refused) this.onKept(id, reason);
    return ids.length - refused.size;
  }

  /** Reads the rows again now that they are claimed, so that undo has what was really replaced. */
  private async *updateChunk(chunk: Change[]): Steps<void> {
    const { context, table, run } = this;
    const records = await currentRows(
      context,
      table,
      chunk.map(({ id }) => id),
    );
    const updates: { number: number; step: UpdateStep; values: JsonObject }[] = [];
    for (const { id, draft } of chunk) {
      const [record, { number }] = [isPlaceholder(id) ? { id } : records.get(id), draft];
      try {
        const step =
          record && (await updateOf(context, table.entity, record, changesFor(draft, record)));
        if (step) updates.push({ number, step, values: step.values });
        if (!record) run.refused.push({ row: number, reason: GONE });
      } catch (error) {
        run.refused.push(refusalOf(number, error));
      }
    }
    yield* writeRows(context, table.entity, updates, ({ number, step }) =>
      run.update(number, {
        ...step,
        findOut: async () => ((await holdsValues(context, step)) ? [] : undefined),
      }),
    );
  }

  private async newRows(drafts: Draft[]): Promise<NewRow[]> {
    const rows: NewRow[] = [];
    for (const draft of drafts) {
      const values = rowOf(slotsToInsert(draft), (slot) => draft.values.get(slot) ?? null);
      try {
        const implied = await impliedValues(this.context, this.table.entity, values);
        rows.push({ number: draft.number, draft, values: { ...values, ...implied } });
      } catch (error) {
        this.run.refused.push(refusalOf(draft.number, error));
      }
    }
    return rows;
  }

  private refusedSince(from: number): Map<number, string> {
    return new Map(this.run.refused.slice(from).map(({ row, reason }) => [row, reason]));
  }

  private async newestId(): Promise<number> {
    const order = [{ field: 'id', order: 'desc' as const }];
    this.newestBefore ??=
      (await findRow(this.context, this.table.entity, { defaults: {}, order }))?.id ?? 0;
    return Math.max(this.newestBefore, this.run.newestId);
  }

  /** The ids that these rows got. An insert does not say which is whose, so they are found by key. */
  private async madeOf(rows: NewRow[], since: number): Promise<Map<Draft, number>> {
    const { context, table } = this;
    const made = new Map<Draft, number>();
    if (rows.length === 0) return made;
    const fields = await slotProjection(context, goesByValues(table) ? table.slots : table.keys);
    const byKey = new Map<string | undefined, Row[]>();
    for await (const page of scanRows(context, table.entity, {
      fields,
      filters: [where('id', '>', since)],
    }))
      for (const record of page) {
        const key = keyOf(table.keys, (slot) => valueIn(record, slot));
        for (const one of key ? [key.whole, ...key.byLanguage] : [])
          byKey.set(one, [...(byKey.get(one) ?? []), record]);
      }

    for (const { draft } of rows) {
      const key = keyOf(table.keys, (slot) => draft.values.get(slot) ?? null);
      // A tenant may fill in the languages that a text lacks.
      const alike = byKey.get(key?.whole) ?? byKey.get(key?.byLanguage[0]) ?? [];
      const same =
        alike.length > 1 ? alike.findIndex((one) => changesFor(draft, one).size === 0) : 0;
      const [record] = alike.splice(Math.max(same, 0), 1);
      if (record) made.set(draft, record.id);
    }
    return made;
  }

  private async allMade(rows: NewRow[]): Promise<Row[] | undefined> {
    const made = await this.madeOf(rows, await this.newestId());
    return made.size === rows.length ? [...made.values()].map((id) => ({ id })) : undefined;
  }

  /** That a refused insert writes none of its rows is assumed, and a retry would double any it did. */
  private async assertNoneKept(rows: NewRow[]): Promise<void> {
    if ((await this.madeOf(rows, await this.newestId())).size === 0) return;
    throw new SuppaError(
      'outcome_unknown',
      `The tenant refused ${rows.length} rows of ${this.table.entity}, yet it has kept some.`,
      'Rows are matched by key, so none will be doubled.',
    );
  }
}
