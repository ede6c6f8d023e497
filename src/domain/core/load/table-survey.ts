import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import { idOf } from '../../base/json.js';
import type { Row } from '../../ports/records-api.js';
import type { HistoryContext } from '../call/call-context.js';
import { rowOf, valueIn, type Slot } from '../read/slots.js';
import {
  changesFor,
  draftOf,
  impliedFor,
  problemOf,
  relink,
  rowFrom,
  type Draft,
  type Pair,
  type ReadDraft,
} from './drafts.js';
import { undoneRecords } from './earlier-loads.js';
import { KeyMatcher } from './key-matcher.js';
import { inDraft, inRecord, isFilled, isUnique } from './keys.js';
import { titleIn, type LeftBehind } from './left-behind.js';
import { LinePairing } from './line-pairing.js';
import type { Links } from './links.js';
import { NewRows } from './new-rows.js';
import {
  breachIn,
  deletedRecord,
  newerRecord,
  requiredNames,
  strangersLine,
  uncleared,
  valuesToInsert,
  whyNotMade,
} from './row-problems.js';
import type { LoadOptions, Problem, RowState, Source, SourceTable } from './source.js';
import { isDeleted, type TargetRecords } from './target-records.js';
import { anotherRecord, UniqueValues } from './unique-values.js';

/** The changes to one record, and the record as the survey saw it. */
export type Update = Draft & { record: Row };

/** What a survey needs of the load that it is part of. */
export interface SurveyParts {
  context: HistoryContext;
  source: Source;
  options: LoadOptions;
  links: Links;
  left: LeftBehind;
  /** Counts a change to a record. False past the batch limit, where none need be kept. */
  countUpdate(): boolean;
  countRows(rows: number): void;
  /** Whether the record that a tabular row belongs to is one of the load's. */
  isLoaded(owner: Slot, id: number | undefined): boolean;
}

/** The record with only what a later judgement of these changes reads, since many may wait. */
function trimmed(record: Row, slots: Slot[]): Row {
  const { id, createdAt, updatedAt, deletedAt } = record;
  return { ...rowOf(slots, inRecord(record)), id, createdAt, updatedAt, deletedAt };
}

/** What a load would do to one entity, worked out from one reading of its rows. */
export class TableSurvey {
  /** Those that were asked for. */
  readonly rows: RowState[] = [];
  readonly newRows = new NewRows();
  readonly updates: Update[] = [];
  /** The rows whose empty cells leave a value in place, with those fields. */
  readonly uncleared = new Map<RowState, Slot[]>();
  /** The rows whose record is deleted, and comes back unless they fail. */
  readonly restoring: RowState[] = [];
  readonly matcher: KeyMatcher;
  private readonly uniques: UniqueValues;
  private required: string[] | undefined;
  /** Rows that point at one which is yet to be read, so that their changes cannot be told. */
  private readonly postponed: Pair[] = [];

  constructor(
    readonly table: SourceTable,
    readonly target: TargetRecords,
    private readonly parts: SurveyParts,
  ) {
    const { source } = parts;
    const { owner, keys } = table;
    const isKeyed = keys.some((key) => owner && key.includes(owner));
    this.uniques = new UniqueValues(source, table, target);
    this.matcher = new KeyMatcher({
      source,
      table,
      target,
      mode: parts.options.mode,
      ignores: (draft, deleted, key) => this.ignores(draft, deleted, key),
      refuse: (draft, problem) => this.refuse(draft, problem),
      lines: owner && !isKeyed ? new LinePairing(table, owner, target) : undefined,
    });
  }

  async take(): Promise<void> {
    const { links } = this.parts;
    for await (const page of this.table.pages((row) => links.stateOf(this.table.entity, row))) {
      const drafts: ReadDraft[] = [];
      for (const row of page) drafts.push(...this.admitted(await links.draftOf(this.table, row)));
      await this.judge(this.settled(await this.matcher.match(drafts)));
      this.parts.countRows(page.length);
    }
    await this.judge(this.settled(this.matcher.rest()));
  }

  /** Once every table has been read. */
  async finish(): Promise<void> {
    await this.judge(this.postponed.splice(0));
    this.newRows.seal();
  }

  private admitted(draft: ReadDraft): ReadDraft[] {
    const { row, state, values } = draft;
    const { owner, keys } = this.table;
    if (owner && this.parts.links.isOnlyMatched(owner, row)) return [];
    if (!row.isOnlyMatched) this.rows.push(state);
    if (owner) state.ownerId = idOf(values.get(owner));
    const lacksKey = (): boolean => keys.flat().some((slot) => !isFilled(slot, inDraft(draft)));
    if (row.problem) this.refuse(draft, row.problem);
    else if (this.parts.options.mode === 'update' && lacksKey()) state.action = 'skipped';
    else return [draft];
    return [];
  }

  /** Gives each row its record's id before any is judged, since a row may point at the next one. */
  private settled(pairs: Pair[]): Pair[] {
    const { mode } = this.parts.options;
    return pairs.filter(([draft, record]) => {
      const { state, row } = draft;
      if (state.problem) return false;
      state.id = record?.id;
      const problem = record && !row.isOnlyMatched ? this.conflictWith(draft, record) : undefined;
      if (problem) this.refuse(draft, problem);
      else if (row.isOnlyMatched) state.action = 'matched';
      else if (record && isDeleted(record)) this.restoring.push(state);
      else if (mode === (record ? 'create' : 'update')) state.action = 'skipped';
      if (row.isOnlyMatched && !record) state.title = this.titleOf(draft);
      return state.action === undefined;
    });
  }

  private conflictWith(draft: Draft, record: Row): Problem | undefined {
    const { table, parts } = this;
    if (parts.source.isExact) return undefined;
    const isKeyUnique = table.keys
      .flat()
      .some((slot) => isUnique(slot) && isFilled(slot, inRecord(record)));
    if (!table.owner && isDeleted(record) && parts.options.ifDeleted !== 'restore')
      return deletedRecord(record, isKeyUnique);
    if (table.owner && !parts.isLoaded(table.owner, idOf(valueIn(record, table.owner))))
      return strangersLine(record);
    return anotherRecord(parts.source, table, draft, record);
  }

  private async judge(all: Pair[]): Promise<void> {
    for (const pairs of inBatches(all, ROWS_AT_ONCE)) {
      await this.uniques.load(pairs);
      for (const [draft, record] of pairs.filter(([{ state }]) => !state.problem)) {
        relink(draft, this.parts.links.resolve);
        const problem = await this.judgeRow(draft, record).catch(problemOf);
        if (problem) this.refuse(draft, problem, record);
        else if (draft.state.action) this.parts.left.addLosses(draft, () => this.titleOf(draft));
      }
    }
  }

  private async judgeRow(draft: ReadDraft, record: Row | undefined): Promise<Problem | undefined> {
    const problem = await draft.row.complete?.(record);
    return problem ?? (record ? this.judgeChanges(draft, record) : this.judgeNew(draft));
  }

  private async judgeNew(draft: Draft): Promise<Problem | undefined> {
    const { context, source } = this.parts;
    const values = (draft.values = valuesToInsert(source, draft));
    const problem =
      breachIn(values) ??
      whyNotMade((this.required ??= await requiredNames(context, this.table)), this.table, draft) ??
      (values.size === 0
        ? { reason: 'It has no value to load', next: 'Remove the row.' }
        : undefined);
    if (problem) return problem;
    const awaits = draft.awaited.length > 0;
    // The rules need every link. A file is checked by them as far as can be, since one bad row stops it.
    const known = rowFrom(draft);
    const implied =
      awaits && source.holdsRecords ? {} : await impliedFor(context, this.table, known);
    const clash = this.uniques.clashOf(draft.state, values, undefined);
    if (clash) return clash;
    const row = awaits ? rowFrom(draft, true) : Object.assign(known, implied);
    this.newRows.add({ number: draft.state.number, values: row, awaits });
    draft.state.action = 'create';
    return undefined;
  }

  private async judgeChanges(draft: ReadDraft, record: Row): Promise<Problem | undefined> {
    const { context, source, links } = this.parts;
    const { state, row } = draft;
    // In this mode a deleted record only comes back.
    if (this.parts.options.mode === 'create') draft.values.clear();
    const changes = changesFor(draft, record, source);
    if (links.awaitsUnread(draft)) {
      const slots = [...changes.keys(), ...this.table.keys.flat()];
      const values = new Map([...draft.values].filter(([slot]) => slots.includes(slot)));
      this.postponed.push([
        { ...draft, values, row: { id: row.id, values } },
        trimmed(record, slots),
      ]);
      return undefined;
    }
    if (changes.size > 0) {
      const problem = (await newerRecord(source, draft, record)) ?? breachIn(changes);
      if (problem) return problem;
      const seen = source.isExact ? trimmed(record, [...changes.keys()]) : record;
      const update = { ...draftOf(state, changes), awaited: draft.awaited, record: seen };
      await impliedFor(context, this.table, rowFrom(update), record);
      const clash = this.uniques.clashOf(state, changes, record);
      if (clash) return clash;
      state.title = this.titleOf(draft);
      if (this.parts.countUpdate()) this.updates.push(update);
    }
    const kept = uncleared(
      (row.blanks ?? []).filter((slot) => !draft.values.has(slot)),
      record,
    );
    if (kept.length > 0) this.uncleared.set(state, kept);
    state.action = isDeleted(record) ? 'restore' : changes.size > 0 ? 'update' : 'unchanged';
    return undefined;
  }

  /** A deleted record that holds a unique key leaves the row no other way in. */
  private async ignores({ row }: ReadDraft, deleted: Row, key: Slot[]): Promise<boolean> {
    const { context, options } = this.parts;
    if (row.isOnlyMatched) return true;
    if (key.some((slot) => isUnique(slot) && isFilled(slot, inRecord(deleted)))) return false;
    if (this.table.owner || options.ifDeleted === 'create') return true;
    if (options.ifDeleted === 'restore') return false;
    return (await undoneRecords(context, this.table.entity)).has(deleted.id);
  }

  /** `record` is given where it is surely the row's, so that other rows can still point at it. */
  private refuse(draft: Draft, problem: Problem, record?: Row): void {
    const { state } = draft;
    state.action = problem.isConflict ? 'conflict' : 'refused';
    state.id = record && !isDeleted(record) ? record.id : undefined;
    state.problem = problem;
    state.title = this.titleOf(draft);
  }

  private titleOf(draft: Draft): string {
    return titleIn(this.table, inDraft(draft), this.parts.context.language);
  }
}
