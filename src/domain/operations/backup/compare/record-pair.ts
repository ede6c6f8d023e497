import type { Row } from '../../../ports/records-api.js';
import { isForFiles } from '../../bulk/copy/tenant-table.js';
import type { Presence } from './presence.js';
import { type Status } from './presence.js';
import type { RowComparer } from './row-values.js';
import type { Column } from './table-pair.js';

/** One record on both sides. A side that lacks it has no row, or a deleted one. */
export interface RecordPair {
  status: Status;
  before: Row | undefined;
  after: Row | undefined;
  /** The fields in which two rows differ. */
  changed: Column[];
  /** Of an added row: see `Presence.ownerStatus`. */
  owner?: 'added' | 'kept' | undefined;
}

export function pairOf(
  presence: Status,
  before: Row | undefined,
  after: Row | undefined,
  judges: { comparer: RowComparer; presence: Presence },
): RecordPair {
  if (presence === 'added')
    return {
      status: presence,
      before,
      after,
      changed: [],
      owner: after && judges.presence.ownerStatus(after),
    };
  const changed = before && after ? judges.comparer.changed(before, after) : [];
  return {
    status: presence === 'same' && changed.length > 0 ? 'changed' : presence,
    before,
    after,
    changed,
  };
}

export async function withoutFilesAgain(
  batch: RecordPair[],
  comparer: RowComparer,
  sharesIds: boolean,
): Promise<RecordPair[]> {
  for (const pair of sharesIds ? batch : []) {
    const { before, after, changed } = pair;
    for (const column of changed.filter(({ to }) => isForFiles(to)))
      if (before && after && (await comparer.hasFilesAgain(column, before, after)))
        pair.changed = pair.changed.filter((one) => one !== column);
    if (pair.status === 'changed' && pair.changed.length === 0) pair.status = 'same';
  }
  return batch;
}
