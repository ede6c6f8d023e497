import { inBatches } from '../../../base/batches.js';
import { textAt, valueAt, type JsonObject } from '../../../base/json.js';
import { PAGE_SIZE } from '../../../core/read/paging.js';
import { findRow } from '../../../core/read/read-rows.js';
import { scanRows } from '../../../core/read/scan.js';
import type { Slot } from '../../../core/read/slots.js';
import { targetOf } from '../../../platform/field-kinds.js';
import { anyOf, where, type Filter } from '../../../platform/filters.js';
import type { BackupDraft, Checksum } from '../../../ports/backups.js';
import type { Bytes } from '../../../ports/files-api.js';
import type { Query, Row } from '../../../ports/records-api.js';
import { PARTS, type Manifest } from '../../snapshots/backup-format.js';
import { toLines } from '../../snapshots/json-lines.js';
import { isLive, linksOf, queryFor } from '../../snapshots/saved-rows.js';
import { SavedTable } from '../../snapshots/saved-table.js';
import type { EntityShape } from '../../snapshots/snapshot.js';
import type { LiveTenant } from '../live-tenant.js';

/** Writes one entity's rows, and later those again that changed meanwhile. */
export class TableSaver {
  readonly counts: Manifest['tables'][number];
  checksum: Checksum = { bytes: 0, sha256: '' };
  private readonly query: Query;
  private readonly relations: Slot[];
  /** By the tenant's clock, which need not agree with this machine's. */
  private lastChange: string | undefined;

  constructor(
    private readonly tenant: LiveTenant,
    private readonly draft: BackupDraft,
    readonly shape: EntityShape,
    private readonly watch: { onRows: (rows: Row[]) => void; onFile: (link: JsonObject) => void },
  ) {
    this.counts = { entity: shape.entity, rows: 0, deleted: 0, last_id: 0, read_again: 0 };
    this.query = queryFor(tenant, shape);
    this.relations = shape.slots.filter(({ field }) => targetOf(field) !== undefined);
  }

  async save(): Promise<void> {
    const latest = await this.latestChanged([]);
    // A database sorts rows with no time first.
    const timed =
      latest?.updatedAt === null && this.latestChanged([where('updatedAt', 'is not null')]);
    this.lastChange = textAt((await timed) || latest, 'updatedAt');
    await this.write(latest ? this.scan([]) : []);
  }

  async catchUp(): Promise<void> {
    const { lastChange, counts } = this;
    const since = ['updatedAt', 'deletedAt'].map((field) =>
      lastChange === undefined ? where(field, 'is not null') : where(field, '>', lastChange),
    );
    const changed = new Map<number, Row>();
    for await (const rows of this.scan([anyOf(where('id', '>', counts.last_id), ...since)]))
      for (const row of rows) changed.set(row.id, row);
    // A deletion need not count as an update, so some of these are older than they seem.
    for await (const rows of changed.size > 0 ? this.saved(new Set(changed.keys())) : [])
      for (const row of rows)
        if (JSON.stringify(row) === JSON.stringify(changed.get(row.id))) changed.delete(row.id);
    if (changed.size === 0) return;
    await this.write(this.savedWith([...changed.values()]));
    counts.read_again = changed.size;
  }

  private latestChanged(filters: Filter[]): Promise<Row | undefined> {
    return findRow(this.tenant.context, this.shape.entity, {
      filters,
      defaults: { updatedAt: true },
      order: [{ field: 'updatedAt', order: 'desc' }],
      deletedScope: this.query.deletedScope,
      includeDeletedRelations: true,
    });
  }

  private async *scan(filters: Filter[]): AsyncGenerator<Row[]> {
    const [{ context }, query] = [this.tenant, { ...this.query, filters }];
    for await (const rows of scanRows(context, this.shape.entity, query, { sideBySide: true })) {
      this.watch.onRows(rows);
      yield rows.map((row) => this.asSaved(row));
    }
  }

  /** With its id first, and with no more of a relation than its id, its title and its deletion. */
  private asSaved({ id, ...row }: Row): Row {
    for (const slot of this.relations)
      for (const link of linksOf(valueAt(row, ...slot.path))) {
        link.deletedAt ??= undefined;
        if (targetOf(slot.field) !== 'Files') continue;
        if (isLive(link)) this.watch.onFile({ ...link });
        link.filePath = link.updatedAt = undefined;
      }
    return { id, ...row };
  }

  private saved(ids?: Set<number>): AsyncGenerator<Row[]> {
    return new SavedTable(this.draft, PARTS.records(this.shape.entity)).rows(0, ids);
  }

  /** Both are in the order of ids. */
  private async *savedWith(changed: Row[]): AsyncGenerator<Row[]> {
    const ids = new Set(changed.map(({ id }) => id));
    let next = 0;
    for await (const rows of this.saved()) {
      const [from, last] = [next, rows.at(-1)?.id ?? 0];
      while ((changed[next]?.id ?? Infinity) <= last) next += 1;
      const kept = rows.filter(({ id }) => !ids.has(id));
      yield [...kept, ...changed.slice(from, next)].sort((a, b) => a.id - b.id);
    }
    yield* inBatches(changed.slice(next), PAGE_SIZE);
  }

  private async write(pages: AsyncIterable<Row[]> | Row[][]): Promise<void> {
    const counts = { rows: 0, deleted: 0, last_id: 0 };
    async function* bytes(): Bytes {
      for await (const rows of pages) {
        counts.rows += rows.length;
        counts.deleted += rows.filter((row) => !isLive(row)).length;
        counts.last_id = rows.at(-1)?.id ?? counts.last_id;
        yield toLines(rows);
      }
    }
    this.checksum = await this.draft.write(PARTS.records(this.shape.entity), bytes());
    Object.assign(this.counts, counts);
  }
}
