import { unlessRefused } from '../../../base/errors.js';
import { idOf, idsIn, textAt, type Json, type JsonObject } from '../../../base/json.js';
import { rowsById } from '../../../core/read/read-rows.js';
import type { Slot } from '../../../core/read/slots.js';
import { isSameValue } from '../../../core/write/same-value.js';
import { isEnum, isToMany, targetOf } from '../../../platform/field-kinds.js';
import { holdsMentions, withMentions } from '../../../platform/mention-links.js';
import type { Row } from '../../../ports/records-api.js';
import { isForFiles } from '../../bulk/copy/tenant-table.js';
import { isLive, labelOf, linksOf, savedValue } from '../../snapshots/saved-rows.js';
import type { Snapshot } from '../../snapshots/snapshot.js';
import { haveSameLabel, type Counterparts, type LinkFinder } from './counterparts.js';
import { goesWithId, type Column } from './table-pair.js';

const haveSameItems = <Item>(one: Item[], other: Item[]): boolean =>
  one.length === other.length && String(one.toSorted()) === String(other.toSorted());

const liveLabels = (slot: Slot, value: Json): string[] =>
  linksOf(value).flatMap((link) => (isLive(link) ? (textAt(labelOf(slot, link)) ?? '') : []));

export const liveIds = (value: Json | undefined): number[] => idsIn(linksOf(value).filter(isLive));

/** By their names, how many files a list has gained and lost. Nothing, for any other field. */
export function fileCounts(
  { from, to }: Column,
  before: Row,
  after: Row,
): { added: number; lost: number } | undefined {
  if (!isForFiles(to) || !isToMany(to.field)) return undefined;
  const now = liveLabels(to, savedValue(after, to) ?? null);
  const lost = liveLabels(from, savedValue(before, from) ?? null).filter(
    (name) => !now.includes(name) || now.splice(now.indexOf(name), 1).length === 0,
  );
  return { added: now.length, lost: lost.length };
}

const withoutMentions = (value: Json): Json =>
  holdsMentions(value) ? withMentions(value, () => undefined) : value;

/** A relation's record in the backup, with its id on the other side if it has one there. */
export type Followed = { link: JsonObject; id: number | undefined };

/** Compares the values of one entity's rows, but for ids where the two sides share none. */
export class RowComparer {
  private constructor(
    private readonly sides: Counterparts,
    private readonly columns: Column[],
    private readonly finders: Map<Column, LinkFinder>,
  ) {}

  static async of(sides: Counterparts, columns: Column[]): Promise<RowComparer> {
    const relations = columns.filter(({ to }) => !isEnum(to.field) && !isForFiles(to));
    const finders = relations.flatMap((column) => {
      const target = targetOf(column.to.field);
      return target === undefined
        ? []
        : sides.finderFor(target).then((find) => [column, find] as const);
    });
    return new RowComparer(sides, columns, new Map(await Promise.all(finders)));
  }

  /** A value that either side does not show is no difference. */
  changed(before: Row, after: Row): Column[] {
    const isSameRecord = this.sides.sharesIds && before.id === after.id;
    return this.columns.filter((column) => {
      const [old, now] = [savedValue(before, column.from), savedValue(after, column.to)];
      if (old === now || old === undefined || now === undefined) return false;
      return (isSameRecord || !goesWithId(column)) && !this.isSame(column, old, now);
    });
  }

  /** A link to a record that was deleted already counts only while that record is still there. */
  follow(column: Column, old: Json, now: Json | undefined): Followed[] {
    const { from, to } = column;
    return linksOf(old).flatMap((link) => {
      const label = labelOf(from, link);
      const namesake = (): number | undefined =>
        this.sides.before.countsOf(targetOf(from.field) ?? '')
          ? undefined
          : idOf(linksOf(now).find((one) => haveSameLabel(label, labelOf(to, one))));
      const id = this.finders.get(column)?.(idOf(link) ?? 0, label) ?? namesake();
      return id === undefined && !isLive(link) ? [] : { link, id };
    });
  }

  /** Whether a file field differs only in files that were erased, and attached again under their names. */
  async hasFilesAgain({ from, to }: Column, before: Row, after: Row): Promise<boolean> {
    const [old, now] = [savedValue(before, from) ?? null, savedValue(after, to) ?? null];
    if (!haveSameItems(liveLabels(from, old), liveLabels(to, now))) return false;
    const missing = liveIds(old).filter((id) => !liveIds(now).includes(id));
    return missing.length > 0 && (await storedFiles(this.sides.after, missing))?.size === 0;
  }

  private isSame(column: Column, old: Json, now: Json): boolean {
    const [{ from, to }, { sharesIds }] = [column, this.sides];
    if (targetOf(to.field) === undefined)
      return sharesIds
        ? isSameValue(to.field, old, now)
        : isSameValue(to.field, withoutMentions(old), withoutMentions(now));
    if (this.finders.has(column)) {
      const wanted = this.follow(column, old, now).map(({ id }) => id);
      return haveSameItems(wanted, sharesIds ? idsIn(linksOf(now)) : this.seenIn(now, wanted));
    }
    const hasSameIds = sharesIds && haveSameItems(liveIds(old), liveIds(now));
    // A link to a deleted file would show again if that file were restored for another record.
    if (sharesIds && isForFiles(to))
      return hasSameIds && idsIn(linksOf(now)).every((id) => idsIn(linksOf(old)).includes(id));
    if (hasSameIds) return true;
    return haveSameItems(liveLabels(from, old), liveLabels(to, now));
  }

  /** Another tenant's own links to its deleted records are none of the backup's concern. */
  private seenIn(now: Json, wanted: (number | undefined)[]): number[] {
    return idsIn(linksOf(now).filter((link) => isLive(link) || wanted.includes(idOf(link))));
  }
}

/** Those of the files that the tenant still has, deleted or not. Nothing, if that cannot be told. */
export function storedFiles(
  { context, everyRow }: Snapshot,
  ids: number[],
): Promise<Map<number, Row> | undefined> {
  const query = { defaults: {}, deletedScope: everyRow, supporting: true };
  return unlessRefused(rowsById(context, 'Files', ids, query));
}
