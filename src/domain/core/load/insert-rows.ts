import { inRequests } from '../../base/batches.js';
import { SuppaError } from '../../base/errors.js';
import { valueAt } from '../../base/json.js';
import { targetOf } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { Steps } from '../call/plan.js';
import { findRow } from '../read/read-rows.js';
import { slotProjection, valueIn, type Slot } from '../read/slots.js';
import { titleFieldOf } from '../read/titles.js';
import { pairedWithMade } from '../write/made-rows.js';
import {
  draftOf,
  impliedFor,
  isEssential,
  lostEssential,
  problemOf,
  relink,
  rowFrom,
  type Draft,
} from './drafts.js';
import { canBeKey, inDraft, inRecord, looseKeys, wholeKey, type ValueOf } from './keys.js';
import { titleIn } from './left-behind.js';
import type { LoadRun } from './load-run.js';
import type { NewRow } from './new-rows.js';
import type { Problem, RowState, SourceTable } from './source.js';
import type { TableSurvey, Update } from './table-survey.js';
import { isDeleted } from './target-records.js';

/** Makes the new records of one entity. */
export class Inserter {
  /** Rows that need a record which is yet to be made. */
  waiting: Draft[] = [];
  /** The links that new records were made without, for want of what they point at. */
  readonly secondWrites: Update[] = [];
  private newestBefore: number | undefined;
  private readonly table: SourceTable;

  constructor(
    private readonly run: LoadRun,
    readonly survey: TableSurvey,
  ) {
    this.table = survey.table;
  }

  async *insertAll(): Steps<void> {
    for (const batch of this.survey.newRows.batches()) {
      const rows = batch.filter(({ number }) => !this.stateOf(number).problem);
      if (!rows.some(({ awaits }) => awaits)) yield* this.send(rows);
      else yield* this.insertLinked(rows.map((row) => this.draftFrom(row)));
    }
  }

  insertWaiting(): Steps<void> {
    return this.insertLinked(this.waiting.splice(0));
  }

  giveUp(): void {
    const reason = 'It and the rows that it points at need each other, so none can be made first';
    for (const draft of this.waiting) this.fail(draft, { reason });
  }

  private stateOf(number: number): RowState {
    return this.run.load.links.numbered(number);
  }

  private draftFrom({ number, values }: NewRow): Draft {
    const filled = this.table.slots.filter(({ path }) => valueAt(values, ...path) !== undefined);
    return draftOf(
      this.stateOf(number),
      new Map(filled.map((slot) => [slot, valueIn(values, slot)])),
    );
  }

  private isNeeded(slot: Slot): boolean {
    return !this.run.load.source.holdsRecords || isEssential(this.table, slot);
  }

  /** Parents go before their children, which spares each child a second write. */
  private async *insertLinked(drafts: Draft[]): Steps<void> {
    for (let left = drafts; ;) {
      left = left.filter((draft) => this.admits(relink(draft, this.run.resolve)));
      const possible = left.filter(({ awaited }) => !awaited.some((slot) => this.isNeeded(slot)));
      const first = possible.filter(({ awaited }) =>
        awaited.every(({ field }) => targetOf(field) !== this.table.entity),
      );
      const next = new Set(first.length > 0 ? first : possible);
      left = left.filter((draft) => !next.has(draft));
      if (next.size > 0) yield* this.insert([...next]);
      else {
        for (const draft of left) this.waiting.push(draft);
        return;
      }
    }
  }

  private admits(draft: Draft): boolean {
    const isNeeded = (name: string): boolean =>
      this.table.slots.some((slot) => slot.name === name && this.isNeeded(slot));
    const problem = lostEssential(draft, isNeeded);
    if (problem) this.fail(draft, problem);
    return !problem;
  }

  private async *insert(drafts: Draft[]): Steps<void> {
    const { context, made, left } = this.run;
    const rows: NewRow[] = [];
    for (const draft of drafts) {
      try {
        const values = rowFrom(draft);
        const implied = await impliedFor(context, this.table, values);
        const awaits = draft.awaited.length > 0;
        rows.push({ number: draft.state.number, values: { ...values, ...implied }, awaits });
      } catch (error) {
        this.fail(draft, problemOf(error));
      }
    }
    for (const some of inRequests(rows, ({ values }) => values)) yield* this.send(some);
    for (const draft of drafts.filter(({ state }) => !this.run.problemOf(state))) {
      const { state, values, awaited } = draft;
      left.addLosses(draft, () => this.titleOf(inDraft(draft)));
      const id = awaited.length > 0 ? made.get(state) : undefined;
      const links = new Map([...values].filter(([slot]) => awaited.includes(slot)));
      if (id !== undefined) this.secondWrites.push({ ...draftOf(state, links), record: { id } });
    }
  }

  private async *send(rows: NewRow[]): Steps<void> {
    if (rows.length === 0) return;
    const { run, table } = this;
    const { entity } = table;
    const isWanted = ({ number, awaits }: NewRow): boolean =>
      awaits || this.stateOf(number).isPointedAt === true;
    const needsIds = rows.some(isWanted);
    const returning = needsIds ? await slotProjection(run.context, await this.marks()) : {};
    const hasKeys = table.keys.length > 0 || table.owner !== undefined;
    if (!run.context.isRehearsal && (hasKeys || rows.length > 1)) await this.newestId();
    const [from, marks] = [run.batch.refused.length, await this.marks()];
    yield* run.batch.send(
      rows,
      (some) => ({
        kind: 'insert',
        entity,
        rows: some.map(({ values }) => run.shown(table, values)),
        ...run.linesOf(some.map(({ number }) => number)),
        returning,
        findOut: hasKeys ? () => this.allMade(some) : undefined,
      }),
      (some) => this.assertNoneKept(some),
      (some, created) => {
        if (!needsIds) return;
        for (const [row, record] of pairedWithMade(
          some,
          created,
          ({ values }) => values,
          (one) => wholeKey(marks, inRecord(one)),
        ))
          if (isWanted(row)) run.noteMade(this.stateOf(row.number), record.id);
      },
    );
    for (const { row, reason } of run.batch.refused.slice(from)) {
      const values = rows.find(({ number }) => number === row)?.values ?? {};
      this.stateOf(row).title = this.titleOf(inRecord(values));
      run.fail(this.stateOf(row), { reason });
    }
  }

  /** The fields by which a new record is told from the others of its request. */
  private async marks(): Promise<Slot[]> {
    const { keys, owner, slots, entity } = this.table;
    const title = titleFieldOf(await this.run.context.schemas.of(entity));
    const marks = keys.length > 0 ? keys.flat() : slots.filter(({ name }) => name === title);
    return [...new Set([...marks, ...(owner ? [owner] : [])])].filter(canBeKey);
  }

  private async newestId(): Promise<number> {
    const query = { defaults: {}, order: [{ field: 'id', order: 'desc' as const }] };
    this.newestBefore ??= (await findRow(this.run.context, this.table.entity, query))?.id ?? 0;
    return Math.max(this.newestBefore, this.run.batch.newestIds.get(this.table.entity) ?? 0);
  }

  /** The records that have appeared since the last answered request, and that look like these rows. */
  private async appeared(rows: NewRow[]): Promise<Row[]> {
    const [marks, found] = [await this.marks(), new Array<Row>()];
    const sent = new Set(rows.flatMap(({ values }) => looseKeys(marks, inRecord(values))));
    const isSent = (record: Row): boolean =>
      sent.size === 0 || looseKeys(marks, inRecord(record)).some((key) => sent.has(key));
    for await (const page of this.survey.target.scan(marks, [
      where('id', '>', await this.newestId()),
    ]))
      found.push(...page.filter((record) => !isDeleted(record) && isSent(record)));
    return found;
  }

  private async allMade(rows: NewRow[]): Promise<Row[] | undefined> {
    const made = await this.appeared(rows);
    return made.length === rows.length ? made : undefined;
  }

  /** That a refused insert writes none of its rows is assumed, and a retry would double any it did. */
  private async assertNoneKept(rows: NewRow[]): Promise<void> {
    const [kept] = await this.appeared(rows);
    if (!kept) return;
    throw new SuppaError(
      'outcome_unknown',
      `The tenant refused ${rows.length} rows, yet ${this.table.entity} ${kept.id} has appeared, so it may have kept some.`,
      'A call that matches rows by a key makes no duplicates.',
    );
  }

  private fail(draft: Draft, problem: Problem): void {
    draft.state.title = this.titleOf(inDraft(draft));
    this.run.fail(draft.state, problem);
  }

  private titleOf(valueOf: ValueOf): string {
    return titleIn(this.table, valueOf, this.run.context.language);
  }
}
