import { inBatches, ROWS_AT_ONCE } from '../../../base/batches.js';
import { idOf, isBlank, textAt, type Json } from '../../../base/json.js';
import { isUnique } from '../../../core/load/keys.js';
import { LeftBehind } from '../../../core/load/left-behind.js';
import type { SourceRow, SourceTable } from '../../../core/load/source.js';
import type { Slot } from '../../../core/read/slots.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import type { Row } from '../../../ports/records-api.js';
import type { RecordSource } from '../../bulk/copy/plan-copy.js';
import type { FileValue } from '../../bulk/copy/source-files.js';
import { NEVER_COPIED } from '../../bulk/copy/tenant-source.js';
import { emptyRow } from '../../bulk/copy/tenant-table.js';
import { linksOf, savedValue } from '../../snapshots/saved-rows.js';
import type { ComparedTable, Comparison } from '../compare/comparison.js';
import type { RecordPair } from '../compare/record-pair.js';
import { movedPages } from '../compare/differences.js';
import { fileCounts, type Followed } from '../compare/row-values.js';
import { isClosing, type Column } from '../compare/table-pair.js';
import { isContent } from '../entity-kinds.js';
import { fileValuesOf } from './backup-files.js';
import { inReleaseOrder, isWritten, sourceRowOf, type RowRules } from './backup-rows.js';

/** The backup's time is this machine's, and a record's is the tenant's. */
const CLOCK_SKEW_MS = 60_000;

/** What a restore does beside the load, as it is learnt while the rows are read. Ids are the backup's. */
export interface Extras {
  /** By entity, the ids here of the rows to delete. */
  removals: Map<string, number[]>;
  /** By entity, how many records were added since, and stay. */
  staying: Map<string, number>;
  closings: { id: number; closedAt: Json; closedBy: Followed[] }[];
  /** The pages whose blocks may have to be put in order. */
  pages: Set<number>;
  /** By entity, the records that were erased for good, and are made again. */
  remade: Map<string, Set<number>>;
  left: LeftBehind;
}

export interface RestoreRules {
  removesAdded: boolean;
  /** Only some fields were asked for, so no record is made, restored or removed. */
  onlyFields: boolean;
  /** Whole entities were asked for. */
  isWhole: boolean;
  /** Why a record that the tenant no longer has is not made again, if that is so. */
  whyNotRemade: string | undefined;
}

/** A comparison's differences as the rows of a load. */
export class BackupSource implements RecordSource {
  readonly holdsRecords = true;
  readonly isExact = true;
  readonly name: string;
  readonly tables: SourceTable[];
  readonly skipped: RecordSource['skipped'];
  readonly files: FileValue[] = [];
  readonly extras: Extras = {
    removals: new Map(),
    staying: new Map(),
    closings: [],
    pages: new Set(),
    remade: new Map(),
    left: new LeftBehind(),
  };

  constructor(
    readonly comparison: Comparison,
    private readonly rules: RestoreRules,
  ) {
    const { before } = comparison.sides;
    this.name = before.id;
    this.tables = comparison.tables.map((table) => this.sourceTable(table));
    this.skipped = comparison.missing.filter(({ entity }) => before.countsOf(entity)?.rows !== 0);
  }

  private sourceTable(table: ComparedTable): SourceTable {
    const { entity, owner } = table;
    const filled = new Set<Slot>();
    const slots = table.compared.flatMap((column) => (isWritten(entity, column) ? column.to : []));
    return {
      entity,
      slots,
      keys: [],
      needs: slots.filter((slot) => slot === owner?.to),
      skipsRules: this.rules.isWhole && entity === 'Tasks',
      pages: () => this.pages(table, filled),
      unread: () =>
        table.unmatched.flatMap(({ slot, reason }) =>
          filled.has(slot) ? { field: slot.name, reason } : [],
        ),
    };
  }

  /** `filled` gets the fields that the tenant lacks and that some record had a value in. */
  private async *pages(table: ComparedTable, filled: Set<Slot>): AsyncGenerator<SourceRow[]> {
    const { comparison } = this;
    const rules: RowRules = {
      table,
      comparer: await comparison.comparerOf(table),
      loaded: new Set(comparison.tables.map(({ entity }) => entity)),
      findUser: comparison.sides.sharesIds ? undefined : await comparison.sides.finderFor('Users'),
    };
    const withUniques: RecordPair[] = [];
    for await (const batch of comparison.records(table)) {
      for (const { before } of (await movedPages(comparison, table, batch)).keys())
        if (before) this.extras.pages.add(before.id);
      for (const pair of batch) {
        if (pair.status === 'added') this.takeAdded(table, pair);
        else if (pair.before)
          for (const { slot } of table.unmatched)
            if (!isBlank(savedValue(pair.before, slot))) filled.add(slot);
      }
      const kept = batch.filter(({ status }) => status !== 'added');
      const movesUnique = ({ changed }: RecordPair): boolean =>
        changed.some(({ to }) => isUnique(to));
      withUniques.push(...kept.filter(movesUnique));
      yield await this.rowsOf(
        rules,
        kept.filter((pair) => !movesUnique(pair)),
      );
    }
    for (const some of inBatches(inReleaseOrder(withUniques), ROWS_AT_ONCE))
      yield await this.rowsOf(rules, some);
  }

  private async rowsOf(rules: RowRules, pairs: RecordPair[]): Promise<SourceRow[]> {
    const files = await fileValuesOf(this.comparison.sides, rules.table, pairs);
    for (const value of files) this.files.push({ ...value, isExact: this.rules.removesAdded });
    const withFiles = new Set(files.map(({ sourceId }) => sourceId));
    return pairs.flatMap((pair) => {
      const { before, status } = pair;
      if (!before || (status === 'same' && !withFiles.has(before.id))) return [];
      const row = sourceRowOf(rules, before, pair);
      const reason = this.whyNotRestored(rules.table, pair);
      if (reason !== undefined) return { ...emptyRow(before.id), problem: { reason } };
      this.noteExtras(rules, before, pair);
      return row;
    });
  }

  private whyNotRestored(
    { entity }: ComparedTable,
    { status, after }: RecordPair,
  ): string | undefined {
    if (status === 'deleted' && this.rules.onlyFields)
      return 'Its record is deleted, and comes back only in a restore with no fields';
    if (after) return undefined;
    return NEVER_COPIED.includes(entity)
      ? 'An account cannot be made by a restore'
      : this.rules.whyNotRemade;
  }

  private noteExtras(
    { table, comparer }: RowRules,
    before: Row,
    { after, changed }: RecordPair,
  ): void {
    const { extras } = this;
    if (after) this.countAddedFiles(changed, before, after);
    else this.noteMade(table.entity, before.id);
    const page = table.entity === BLOCKS ? idOf(before.page) : undefined;
    if (page !== undefined) extras.pages.add(page);
    const closing = table.compared.filter((column) => isClosing(table.entity, column));
    const closedBy = closing.find(({ to }) => to.name === 'closedBy');
    const moves = changed.some((column) => column.to.name === 'stage' || closing.includes(column));
    if (closing.length > 0 && (after ? moves : before.closedAt != null))
      extras.closings.push({
        id: before.id,
        closedAt: before.closedAt ?? null,
        closedBy: closedBy
          ? comparer.follow(closedBy, before.closedBy ?? null, after?.closedBy)
          : linksOf(after?.closedBy).map((link) => ({ link, id: idOf(link) })),
      });
  }

  private countAddedFiles(changed: Column[], before: Row, after: Row): void {
    const { staying } = this.extras;
    for (const column of this.rules.removesAdded ? [] : changed) {
      const { added = 0 } = fileCounts(column, before, after) ?? {};
      if (added > 0) staying.set('Files', (staying.get('Files') ?? 0) + added);
    }
  }

  private noteMade(entity: string, id: number): void {
    const [{ remade, left }, { before, sharesIds }] = [this.extras, this.comparison.sides];
    if (sharesIds) remade.set(entity, (remade.get(entity) ?? new Set<number>()).add(id));
    for (const { entity: its, what } of before.stored.manifest.left_out)
      if (its === entity && what.startsWith(`${entity}.`))
        left.add(
          entity,
          what.slice(entity.length + 1),
          'no backup holds an encrypted value',
          `id ${id}`,
        );
  }

  /** A line or a block that was added is a change to its record. What an added record has goes with it. */
  private takeAdded(
    { entity, after: shape }: ComparedTable,
    { before, after, owner }: RecordPair,
  ): void {
    const [{ removals, staying, left }, { removesAdded, onlyFields }] = [this.extras, this.rules];
    if (!after || onlyFields || owner === 'added') return;
    if (!removesAdded && !(owner === 'kept' && isContent(shape)))
      staying.set(entity, (staying.get(entity) ?? 0) + 1);
    else if (!before && this.isOlderThanBackup(after))
      left.add(
        entity,
        undefined,
        'It is not removed: it is older than the backup, whose maker may not have seen it',
        `id ${after.id}`,
      );
    else if (!removals.get(entity)?.push(after.id)) removals.set(entity, [after.id]);
  }

  private isOlderThanBackup({ createdAt }: Row): boolean {
    const { before, sharesIds } = this.comparison.sides;
    const started = Date.parse(before.stored.manifest.window.started);
    return sharesIds && Date.parse(textAt(createdAt) ?? '') < started - CLOCK_SKEW_MS;
  }
}
