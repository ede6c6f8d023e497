import type { ReadContext } from '../../../core/call/call-context.js';
import { isPlaceholder } from '../../../core/call/changed-row.js';
import type { Steps } from '../../../core/call/plan.js';
import { targetOf } from '../../../platform/field-kinds.js';
import { changesFor, draftOf, whyNotMade, type Draft, type Resolve } from './drafts.js';
import type { LeftBehind } from './left-behind.js';
import { nameOf, type Match } from './matches.js';
import { ABSENT } from './pairing.js';
import { isEssential, type SourceId, type SourceRow, type SourceTable } from './source.js';
import { currentRows, GONE, type Change, type TableWriter } from './table-writer.js';

export interface CopyParts {
  context: ReadContext;
  resolve: Resolve;
  left: LeftBehind;
}

type Numbered = Pick<Draft, 'row' | 'number'>;

/** The copy of one entity. A row that points at a record which is yet to be made stays for a later pass. */
export class TableCopy {
  /** `linked` counts new records that get a relation by a second write. */
  readonly counts = { created: 0, updated: 0, unchanged: 0, removed: 0, refused: 0, linked: 0 };
  readonly todo: Set<SourceId>;
  readonly made = new Map<SourceId, number>();
  /** The target's tabular rows that give way to a new one, by the source's id. */
  private readonly replaced = new Map<SourceId, number>();
  private readonly pointsAtItself: boolean;

  constructor(
    readonly table: SourceTable,
    readonly match: Match,
    private readonly writer: TableWriter,
    private readonly parts: CopyParts,
  ) {
    this.todo = new Set(match.selected);
    this.pointsAtItself = table.slots.some(({ field }) => targetOf(field) === table.entity);
  }

  async *pass(): Steps<void> {
    if (this.todo.size === 0) return;
    const unseen = new Set(this.todo);
    let place = 0;
    for await (const page of this.table.rows()) {
      const rows = page
        .map((row) => ({ row, number: (place += 1) }))
        .filter(({ row }) => unseen.delete(row.id));
      yield* this.copyPage(rows);
      if (unseen.size === 0) break;
    }
    for (const id of unseen)
      this.refuse(id, `id ${id}`, 'the source stopped listing it while the copy ran');
  }

  async *removeSurplus(): Steps<void> {
    this.counts.removed = yield* this.writer.remove([
      ...this.match.surplus,
      ...this.replaced.values(),
    ]);
  }

  private idOf({ id }: SourceRow): number {
    return this.made.get(id) ?? (this.replaced.has(id) ? ABSENT : this.match.ids.get(id)) ?? ABSENT;
  }

  private async *copyPage(page: Numbered[]): Steps<void> {
    for (const { row } of page) {
      const fault = this.match.faults.get(row.id);
      if (fault !== undefined) this.refuseRow(row, fault);
    }
    await this.unpairChanged(page);
    yield* this.insertNew(page);
    const drafts = await this.drafts(page, (row) => this.idOf(row) !== ABSENT);
    yield* this.updateOld(drafts.filter(({ pending }) => pending.length === 0));
  }

  /** Once the run has made the record that a row points at, the row differs from its pair. */
  private async unpairChanged(page: Numbered[]): Promise<void> {
    const isProvisional = (row: SourceRow): boolean =>
      this.match.provisional?.has(row.id) === true &&
      !this.made.has(row.id) &&
      this.idOf(row) !== ABSENT;
    const drafts = (await this.drafts(page, isProvisional)).filter(
      ({ pending }) => pending.length === 0,
    );
    const ids = drafts.map(({ row }) => this.idOf(row));
    const records = await currentRows(this.parts.context, this.table, ids);
    for (const draft of drafts) {
      const record = records.get(this.idOf(draft.row));
      if (record && changesFor(draft, record).size > 0) this.replaced.set(draft.row.id, record.id);
    }
  }

  /** Parents go before their children, which spares each child a second write. */
  private async *insertNew(page: Numbered[]): Steps<void> {
    for (;;) {
      const drafts = (await this.drafts(page, (row) => this.idOf(row) === ABSENT)).filter((one) =>
        this.admits(one),
      );
      const possible = drafts.filter(
        ({ pending }) => !pending.some((slot) => isEssential(this.table, slot)),
      );
      const first = possible.filter(({ pending }) =>
        pending.every(({ field }) => targetOf(field) !== this.table.entity),
      );
      if (possible.length === 0) return;
      yield* this.insert(first.length > 0 ? first : possible);
      if (!this.pointsAtItself) return;
    }
  }

  private async *insert(drafts: Draft[]): Steps<void> {
    for (const [draft, outcome] of yield* this.writer.insert(drafts)) {
      if (typeof outcome === 'string') this.refuseRow(draft.row, outcome);
      else {
        this.made.set(draft.row.id, outcome);
        this.counts.created += 1;
        if (draft.pending.length === 0) this.settle(draft);
      }
    }
  }

  private async *updateOld(drafts: Draft[]): Steps<void> {
    const all = drafts.map((draft): Change => ({ id: this.idOf(draft.row), draft }));
    const real = all.flatMap(({ id }) => (isPlaceholder(id) ? [] : id));
    const records = await currentRows(this.parts.context, this.table, real);
    const changes = all.filter(({ id, draft }) => {
      const record = records.get(id);
      if (isPlaceholder(id) || (record && changesFor(draft, record).size > 0)) return true;
      if (!record) this.refuseRow(draft.row, GONE);
      else this.settle(draft, this.made.has(draft.row.id) ? undefined : 'unchanged');
      return false;
    });
    for (const [draft, outcome] of yield* this.writer.update(changes)) {
      if (typeof outcome === 'string') this.refuseRow(draft.row, outcome);
      else this.settle(draft, this.made.has(draft.row.id) ? 'linked' : 'updated');
    }
  }

  private async drafts(page: Numbered[], isWanted: (row: SourceRow) => boolean): Promise<Draft[]> {
    const drafts: Draft[] = [];
    for (const { row, number } of page)
      if (this.todo.has(row.id) && isWanted(row))
        drafts.push(await draftOf(row, number, this.parts.resolve));
    return drafts;
  }

  private admits(draft: Draft): boolean {
    const fault = whyNotMade(this.table, draft);
    if (fault !== undefined) this.refuseRow(draft.row, fault);
    return fault === undefined;
  }

  private settle({ row, lost }: Draft, count?: keyof TableCopy['counts']): void {
    this.todo.delete(row.id);
    if (count) this.counts[count] += 1;
    for (const { field, reason, example } of lost)
      this.parts.left.add(this.table.entity, field, reason, example ?? this.nameOf(row));
  }

  private nameOf(row: SourceRow): string {
    return nameOf(this.table, row, this.parts.context.language);
  }

  private refuseRow(row: SourceRow, reason: string): void {
    this.refuse(row.id, this.nameOf(row), reason);
  }

  private refuse(id: SourceId, name: string, reason: string): void {
    const isMade = this.made.has(id);
    this.todo.delete(id);
    if (!isMade) this.counts.refused += 1;
    this.parts.left.add(
      this.table.entity,
      undefined,
      isMade ? `it was made without some relations: ${reason}` : reason,
      name,
    );
  }
}
