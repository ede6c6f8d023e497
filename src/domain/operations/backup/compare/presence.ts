import { idOf } from '../../../base/json.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import type { Row } from '../../../ports/records-api.js';
import { isLive, linksOf, savedValue } from '../../snapshots/saved-rows.js';
import type { Column, TablePair } from './table-pair.js';

export type Status = 'same' | 'changed' | 'deleted' | 'added';

/** A relation by which rows belong to a record, with what is known of that entity's records. */
export type Holder = { column: Column; presence: Presence | undefined };

/**
 * Which of an entity's records are there on each side. A row counts as deleted with the record that
 * it belongs to, whether or not the tenant marks it so.
 */
export class Presence {
  /** By their ids on the other side. */
  readonly added = new Set<number>();
  private readonly deleted = new Set<number>();
  private readonly absentAfter = new Set<number>();
  private readonly absentBefore = new Set<number>();
  /** The records that were asked for, on each side, where not all were. */
  private readonly asked = { from: new Set<number>(), to: new Set<number>() };
  private readonly holders: Holder[];

  constructor(
    table: TablePair,
    private readonly owners: Presence | undefined,
    private readonly isNarrowed: boolean,
  ) {
    const parent = table.entity === BLOCKS && table.columns.find(({ to }) => to.name === 'parent');
    this.holders = [
      ...(table.owner ? [{ column: table.owner, presence: owners }] : []),
      ...(parent ? [{ column: parent, presence: this }] : []),
    ];
  }

  /** Whether the record that a row belongs to was asked for. */
  hasAskedOwner(row: Row, side: keyof Column): boolean {
    const { owners } = this;
    return !this.isNarrowed || owners?.asked[side].has(this.ownerOf(row, side)) === true;
  }

  /** By their ids on the other side. */
  askedOwners(): number[] {
    return [...(this.owners?.asked.to ?? [])];
  }

  /** Of an added row: whether its record is added too, or is one of the backup's that is compared. */
  ownerStatus(after: Row): 'added' | 'kept' | undefined {
    const id = this.ownerOf(after, 'to');
    if (!this.owners || id === 0) return undefined;
    return this.owners.added.has(id) ? 'added' : 'kept';
  }

  /** Nothing, if the record is on neither side. `same` says only that it is on both. */
  take(before: Row | undefined, after: Row | undefined): Status | undefined {
    const wasThere =
      before !== undefined && isLive(before) && this.absentHolders(before, 'from').length === 0;
    const absent = after && isLive(after) ? this.absentHolders(after, 'to') : undefined;
    if (before && this.isNarrowed) this.asked.from.add(before.id);
    if (after && this.isNarrowed) this.asked.to.add(after.id);
    if (before && !wasThere) this.absentBefore.add(before.id);
    if (after && absent?.length !== 0) this.absentAfter.add(after.id);
    if (wasThere && absent?.length === 0) return 'same';
    if (wasThere) {
      if (after) this.deleted.add(after.id);
      return 'deleted';
    }
    // A row that was added to a record before that was deleted would come back with it.
    if (!after || !absent?.every(({ id, presence }) => presence?.comesBack(id))) return undefined;
    this.added.add(after.id);
    return 'added';
  }

  private comesBack(id: number): boolean {
    return this.deleted.has(id) || this.added.has(id);
  }

  private ownerOf(row: Row, side: keyof Column): number {
    const slot = this.holders[0]?.column[side];
    return (slot && idOf(savedValue(row, slot))) ?? 0;
  }

  private absentHolders(
    row: Row,
    side: keyof Column,
  ): { id: number; presence: Presence | undefined }[] {
    return this.holders.flatMap(({ column, presence }) => {
      const [link] = linksOf(savedValue(row, column[side]));
      const id = idOf(link) ?? 0;
      const absent = side === 'from' ? presence?.absentBefore : presence?.absentAfter;
      return link && (!isLive(link) || absent?.has(id)) ? { id, presence } : [];
    });
  }
}
