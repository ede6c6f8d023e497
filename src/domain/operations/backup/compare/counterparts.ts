import { idOf, type Json } from '../../../base/json.js';
import { scanRows } from '../../../core/read/scan.js';
import { textsOf } from '../../../core/read/titles.js';
import { targetOf } from '../../../platform/field-kinds.js';
import { where } from '../../../platform/filters.js';
import type { Query, Row } from '../../../ports/records-api.js';
import type { Backup } from '../../snapshots/backup.js';
import { labelOf, linksOf, queryFor, savedValue } from '../../snapshots/saved-rows.js';
import type { Snapshot } from '../../snapshots/snapshot.js';
import { KnownPairs } from './known-pairs.js';
import { likenessReader, type Likeness } from './likeness.js';
import { pairAlike } from './pair-alike.js';
import { tablePairOf, type Column, type TablePair } from './table-pair.js';

/** Which record of the other side each record of a backup is. */
export interface Pairs {
  idOf: (id: number) => number | undefined;
  /** The other side's records that stand for none of the backup's. */
  unpaired: number[];
}

/** The counterpart of a related record, which is known by its id and its title. */
export type LinkFinder = (id: number, label: Json | undefined) => number | undefined;

type Pages = AsyncIterable<Row[]>;

const labelKey = (label: Json | undefined): string => textsOf(label).sort().join();

export const haveSameLabel = (one: Json | undefined, other: Json | undefined): boolean =>
  labelKey(one) !== '' && labelKey(one) === labelKey(other);

/** Pairs a backup's records with those of another side: by id on the same tenant, and else by likeness. */
export class Counterparts {
  readonly sharesIds: boolean;
  readonly known: KnownPairs;
  /** The entities that the backup lacks, whose records are found by their titles alone. */
  readonly foundByTitle = new Set<string>();
  private readonly pairs = new Map<string, Promise<Pairs>>();
  private readonly finders = new Map<string, Promise<LinkFinder>>();

  constructor(
    readonly before: Backup,
    readonly after: Snapshot,
  ) {
    this.sharesIds = before.context.tenant.origin === after.context.tenant.origin;
    this.known = new KnownPairs(before, after);
  }

  /** Or why one of the sides lacks the entity. */
  async tableOf(entity: string): Promise<TablePair | string> {
    const before = await this.before.shapeOf(entity);
    if (typeof before === 'string') return before;
    const after = await this.after.shapeOf(entity);
    return typeof after === 'string' ? after : tablePairOf(before, after, this.sharesIds);
  }

  pairsOf(table: TablePair): Promise<Pairs> {
    const pairs =
      this.pairs.get(table.entity) ?? (this.sharesIds ? this.byId(table) : this.byLikeness(table));
    this.pairs.set(table.entity, pairs);
    return pairs;
  }

  finderFor(entity: string): Promise<LinkFinder> {
    const finder = this.finders.get(entity) ?? this.findIn(entity);
    this.finders.set(entity, finder);
    return finder;
  }

  private async findIn(entity: string): Promise<LinkFinder> {
    const table = await this.tableOf(entity);
    if (typeof table !== 'string') return (await this.pairsOf(table)).idOf;
    if (this.sharesIds) return (id) => id;
    const ids = await this.idsByTitle(entity);
    return (_id, label) => {
      const id = ids.get(labelKey(label));
      if (id !== undefined) this.foundByTitle.add(entity);
      return id;
    };
  }

  /** For an entity that the backup only points at. A title that several records have finds none. */
  private async idsByTitle(entity: string): Promise<Map<string, number | undefined>> {
    const [shape, ids] = [await this.after.shapeOf(entity), new Map<string, number | undefined>()];
    const title = typeof shape === 'string' ? undefined : shape.titleField;
    if (title === undefined) return ids;
    for await (const rows of scanRows(this.after.context, entity, { fields: { [title]: true } }))
      for (const row of rows) {
        const key = labelKey(row[title]);
        ids.set(key, ids.has(key) || key === '' ? undefined : row.id);
      }
    return ids;
  }

  private scan(entity: string, query: Query): Pages {
    const all = { ...query, deletedScope: this.after.everyRow, includeDeletedRelations: true };
    return scanRows(this.after.context, entity, all, { sideBySide: true });
  }

  private async idsAbove(entity: string, id: number): Promise<number[]> {
    const ids: number[] = [];
    for await (const rows of this.scan(entity, { fields: {}, filters: [where('id', '>', id)] }))
      ids.push(...rows.map((row) => row.id));
    return ids;
  }

  private async byId(table: TablePair): Promise<Pairs> {
    const { entity } = table;
    const { rows = 0, last_id: last = 0 } = this.before.countsOf(entity) ?? {};
    const selection = { deletedScope: this.after.everyRow, includeDeletedRelations: true };
    const [newer, total] = await Promise.all([
      this.idsAbove(entity, last),
      rows === 0 ? undefined : this.after.context.records.count(entity, selection),
    ]);
    if (total === undefined || total === rows + newer.length)
      return { idOf: (id) => id, unpaired: newer };
    const [others, gone] = [new Set(await this.idsAbove(entity, 0)), new Set<number>()];
    for await (const page of this.before.rowsOf(entity))
      for (const { id } of page) if (!others.delete(id)) gone.add(id);
    const twins = await this.twinsOf(table, gone, last);
    for (const id of twins.values()) others.delete(id);
    return { idOf: (id) => (gone.has(id) ? twins.get(id) : id), unpaired: [...others] };
  }

  /** A record that was erased for good may be back under a new id, as after an earlier restore. */
  private async twinsOf(
    table: TablePair,
    gone: Set<number>,
    last: number,
  ): Promise<Map<number, number>> {
    const query = { ...queryFor(this.after, table.after), filters: [where('id', '>', last)] };
    const theirs = await this.likenesses(table, 'to', this.scan(table.entity, query));
    if (theirs.length === 0) return new Map();
    const erased = this.before.rowsOf(table.entity, gone);
    const known = await this.known.of(table.entity);
    return pairAlike(await this.likenesses(table, 'from', erased), theirs, {
      known,
      isLoose: false,
    });
  }

  private async byLikeness(table: TablePair): Promise<Pairs> {
    const { entity } = table;
    const theirs = await this.likenesses(
      table,
      'to',
      this.scan(entity, queryFor(this.after, table.after)),
    );
    const ours =
      theirs.length > 0 ? await this.likenesses(table, 'from', this.before.rowsOf(entity)) : [];
    const ids = pairAlike(ours, theirs, { known: await this.known.of(entity), isLoose: true });
    const taken = new Set(ids.values());
    return {
      idOf: (id) => ids.get(id),
      unpaired: theirs.flatMap(({ id }) => (taken.has(id) ? [] : id)),
    };
  }

  private async likenesses(
    table: TablePair,
    side: keyof Column,
    pages: Pages,
  ): Promise<Likeness[]> {
    const slot = table.owner?.[side];
    const find =
      slot && side === 'from' ? await this.finderFor(targetOf(slot.field) ?? '') : undefined;
    function ownerOf(row: Row): string {
      const [link] = slot ? linksOf(savedValue(row, slot)) : [];
      const id = idOf(link);
      if (!slot || !link || id === undefined) return '';
      return String(find ? (find(id, labelOf(slot, link)) ?? -id) : id);
    }
    const [read, all] = [likenessReader(table, side, ownerOf), new Array<Likeness>()];
    for await (const rows of pages) all.push(...(await Promise.all(rows.map(read))));
    return all;
  }
}
