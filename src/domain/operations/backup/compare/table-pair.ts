import { isSetByTenant } from '../../../core/read/entity-slots.js';
import type { Slot } from '../../../core/read/slots.js';
import { fitting } from '../../bulk/copy/tenant-table.js';
import { ownerSlotOf } from '../../snapshots/saved-rows.js';
import type { EntityShape } from '../../snapshots/snapshot.js';

/** A field of the backup, with the one that stands for it on the other side. */
export type Column = { from: Slot; to: Slot };

/** One entity on both sides of a comparison. */
export interface TablePair {
  entity: string;
  before: EntityShape;
  after: EntityShape;
  columns: Column[];
  /** The relation to the record that a row belongs to. */
  owner: Column | undefined;
  /** The backup's fields that the other side lacks, or has with another type. */
  unmatched: { slot: Slot; reason: string }[];
}

/** They say when and by whom a row was written, and are none of its values. */
const STAMPS = ['createdAt', 'updatedAt', 'deletedAt', 'createdBy', 'updatedBy'];

export function tablePairOf(
  before: EntityShape,
  after: EntityShape,
  sharesIds: boolean,
): TablePair {
  const pair: TablePair = {
    entity: before.entity,
    before,
    after,
    columns: [],
    owner: undefined,
    unmatched: [],
  };
  for (const from of before.slots.filter(({ name }) => !STAMPS.includes(name))) {
    // By its id a field is known under a new name too.
    const isSameField = ({ field, path }: Slot): boolean =>
      sharesIds &&
      field.id !== undefined &&
      field.id === from.field.id &&
      path.length === from.path.length;
    const to = fitting(
      from,
      after.slots.find(isSameField) ?? after.slots.find(({ name }) => name === from.name),
    );
    if (typeof to === 'string') pair.unmatched.push({ slot: from, reason: to });
    else pair.columns.push({ from, to });
  }
  const owner = ownerSlotOf(before);
  return { ...pair, owner: pair.columns.find(({ from }) => from === owner) };
}

/** A record that is made again gets other such values, as it gets another id. */
export const goesWithId = ({ from, to }: Column): boolean =>
  isSetByTenant(to) && (!from.field.isClientField || to.field.type === 'serial');

/** The tenant derives these from a task's stage, whatever a write says. */
export const isClosing = (entity: string, { to }: Column): boolean =>
  entity === 'Tasks' && ['closedAt', 'closedBy'].includes(to.name);
