import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { isJsonObject, type Json, type JsonObject } from '../../base/json.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { rowsById } from '../../core/read/read-rows.js';
import { rowOf, slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { languagesOf, textsOf } from '../../core/read/titles.js';
import { breachOf } from '../../core/write/field-limits.js';
import { mustBeGiven } from '../../core/write/row-checks.js';
import { impliedValues } from '../../core/write/rules/entity-rules.js';
import type { Row } from '../../ports/records-api.js';
import type { EntitySchema } from '../../ports/schema-api.js';
import type { Columns } from './columns.js';
import { inLevels } from './file-links.js';
import { KeyMatcher, keyText } from './key-matcher.js';
import { NewRows } from './new-rows.js';
import { MOST_ROWS, type Table, type TableRow } from './open-table.js';
import { cellRefusal, refusalOf, type Refusal } from './refusals.js';
import { changesIn, updateOf, type UpdateStep } from './row-changes.js';
import { RowReader, type FileRow, type ReadOptions } from './row-reader.js';
import { settledStage, type OpenStage } from './task-stages.js';

export type RowUpdate = { id: number; row: FileRow; step: UpdateStep };

/** All that an import would do, worked out from one reading of the file. */
export class Survey {
  rows = 0;
  unchanged = 0;
  /** Whether rows are written in the order that the file has them in. */
  isInOrder = true;

  /** Counted past the batch cap, but not kept. */
  updateCount = 0;
  readonly newRows = new NewRows();
  readonly updates: RowUpdate[] = [];
  readonly refusals: Refusal[] = [];
  readonly reader: RowReader;
  readonly matcher: KeyMatcher;

  constructor(
    private readonly context: PlanContext,
    private readonly schema: EntitySchema,
    private readonly columns: Columns,
    options: ReadOptions,
  ) {
    this.reader = new RowReader(context, columns, options);
    this.matcher = new KeyMatcher(context, schema.name, options.keys);
  }

  async take(table: Table): Promise<void> {
    let lines: TableRow[] = [];
    const waiting = new Map<TableRow, string[]>();
    for await (const line of table.records()) {
      if ((this.rows += 1) > MOST_ROWS)
        throw invalidArgument(`${table.name} has over ${MOST_ROWS} rows.`, 'Split it.');
      const names = await this.reader.linksIn(line);
      if (names.length > 0) waiting.set(line, names);
      if (names.length > 0 || lines.push(line) < ROWS_AT_ONCE) continue;
      await this.judge(lines);
      lines = [];
    }
    await this.judge(lines);
    this.newRows.seal();
    if (waiting.size > 0) await this.takeLinked(table, waiting);
  }

  /** Rows that point into their own entity come after the rows that they name, and in a later request. */
  private async takeLinked(table: Table, waiting: Map<TableRow, string[]>): Promise<void> {
    const { links } = this.reader;
    const wanted = new Set([...waiting.values()].flat());
    this.isInOrder = false;
    for await (const line of table.records())
      for (const name of this.reader.namesOf(line))
        if (wanted.has(name)) links.addName(name, line.number);
    const namedBy = (line: TableRow): number[] => links.rowsNamed(waiting.get(line) ?? []);
    for (const level of inLevels([...waiting.keys()], namedBy)) {
      for (const lines of inBatches(level, ROWS_AT_ONCE)) {
        await this.judge(lines);
        this.newRows.seal();
      }
    }
  }

  /** The updates as they must be now, since others may have written since the survey. */
  async refresh(updates: RowUpdate[]): Promise<{ updates: RowUpdate[]; refused: Refusal[] }> {
    const { context, schema } = this;
    if (context.isRehearsal) return { updates: updates.map((one) => this.shown(one)), refused: [] };
    const defaults = await slotProjection(context, [...new Set(this.columns.used.values())]);
    const records = await rowsById(
      context,
      schema.name,
      updates.map(({ id }) => id),
      { defaults, includeDeletedRelations: true },
    );
    const now: Awaited<ReturnType<Survey['refresh']>> = { updates: [], refused: [] };
    for (const { id, row: surveyed } of updates) {
      const record = records.get(id);
      try {
        const row = this.linked(surveyed);
        if (!record || !this.matcher.hasKeyOf(row, record))
          throw new SuppaError(
            'conflict',
            `Its record ${id} was deleted or given another key meanwhile.`,
            'Import the row again.',
          );
        const step = await updateOf(
          context,
          schema.name,
          record,
          changesIn(record, valuesOver(record, row)),
        );
        if (step) now.updates.push({ id, row, step });
        else this.unchanged += 1;
      } catch (error) {
        now.refused.push(refusalOf(surveyed.number, error));
      }
    }
    return now;
  }

  private shown({ step, ...update }: RowUpdate): RowUpdate {
    return { ...update, step: { ...step, values: this.reader.links.shown(step.values) } };
  }

  private linked(row: FileRow): FileRow {
    const { links } = this.reader;
    const values = [...row.values].map(([slot, value]): [Slot, Json] => [
      slot,
      links.fields.has(slot.name) ? links.linked(value) : value,
    ]);
    return { ...row, values: new Map(values) };
  }

  private async judge(lines: TableRow[]): Promise<void> {
    if (this.context.signal?.aborted)
      throw new SuppaError(
        'cancelled',
        `Cancelled while checking row ${lines[0]?.number ?? 0}. Nothing was written.`,
        'Call again when ready.',
      );
    const read = await this.reader.read(lines);
    await this.matcher.load(
      read.filter((row) => 'values' in row),
      [...new Set(this.columns.used.values())],
    );
    for (const row of read) {
      const refusal =
        'values' in row
          ? await this.sort(row).catch((error: unknown) => refusalOf(row.number, error))
          : row;
      if (!refusal) continue;
      this.refusals.push(refusal);
      this.reader.links.refuse(refusal.row);
    }
    this.context.progress({ done: this.rows, message: 'Checking rows' });
  }

  private async sort(row: FileRow): Promise<Refusal | undefined> {
    const record = this.matcher.match(row);
    if (record) this.reader.links.settle(row.number, record.id);
    const unsettled = row.openStage && (await this.settleStage(row, row.openStage, record));
    if (unsettled) return unsettled;
    const wanted = record
      ? changesIn(record, valuesOver(record, row))
      : new Map([...row.values].filter(([, value]) => value !== null));
    const refusal =
      this.breachIn(row.number, wanted) ?? (record ? undefined : this.missingIn(row, wanted));
    if (refusal) return refusal;
    if (!record)
      await this.create(
        row.number,
        rowOf([...wanted.keys()], (slot) => wanted.get(slot) ?? null),
      );
    else this.update(row, await updateOf(this.context, this.schema.name, record, wanted));
    return undefined;
  }

  private async settleStage(
    row: FileRow,
    stage: OpenStage,
    task: Row | undefined,
  ): Promise<Refusal | undefined> {
    try {
      row.values.set(stage.slot, await settledStage(this.context, stage, row.values, task));
      return undefined;
    } catch (error) {
      return cellRefusal(row.number, this.headerOf(stage.slot.name), stage.slot, error);
    }
  }

  private breachIn(row: number, values: Map<Slot, Json>): Refusal | undefined {
    for (const [slot, value] of values) {
      const reason = breachOf(slot.field, value);
      if (reason !== undefined) return { row, column: this.headerOf(slot.name), reason };
    }
    return undefined;
  }

  private missingIn(row: FileRow, values: Map<Slot, Json>): Refusal | undefined {
    const missing = this.schema.fields.find(
      (field) =>
        mustBeGiven(this.schema, field) &&
        ![...values.keys()].some((slot) => slot.name === field.name),
    );
    if (!missing) return undefined;
    const [key, column] = [this.matcher.describe(row), this.headerOf(missing.name)];
    if (key === undefined) return { row: row.number, column, reason: 'It is required.' };
    return {
      row: row.number,
      column,
      reason: `No record has the ${key}, and a new one would need a value here.`,
    };
  }

  private headerOf(name: string): string {
    return [...this.columns.used].find(([, slot]) => slot.name === name)?.[0] ?? name;
  }

  private update(row: FileRow, step: UpdateStep | undefined): void {
    if (!step) this.unchanged += 1;
    else if ((this.updateCount += 1) <= this.context.maxBatchWrites)
      this.updates.push({ id: step.id, row, step });
  }

  private async create(number: number, values: JsonObject): Promise<void> {
    if (Object.keys(values).length === 0)
      throw invalidArgument('It has no value in any column that is imported.', 'Remove the row.');
    this.newRows.add(number, {
      ...values,
      ...(await impliedValues(this.context, this.schema.name, values)),
    });
    this.reader.links.settle(number);
  }
}

/** Text in one language keeps the others, and what is stored as typed is not cleaned or trimmed. */
function valuesOver(record: Row, { values, typed }: FileRow): Map<Slot, Json> {
  const over = (slot: Slot, value: Json, current: Json): Json => {
    const cell = typed?.get(slot);
    if (cell === current) return current;
    // A plain key names its record in whichever language, and translates nothing.
    if (
      slot.field.type === 'multi-language' &&
      typeof cell === 'string' &&
      textsOf(current).map(keyText).includes(keyText(cell))
    )
      return current;
    return slot.field.type === 'multi-language' && isJsonObject(value)
      ? { ...languagesOf(current), ...value }
      : value;
  };
  return new Map(
    [...values].map(([slot, value]) => [slot, over(slot, value, valueIn(record, slot))]),
  );
}
