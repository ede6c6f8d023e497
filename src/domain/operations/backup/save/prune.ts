import type { CallContext } from '../../../core/call/call-context.js';
import type { Manifest } from '../../snapshots/backup-format.js';
import type { StoredBackup } from '../../snapshots/backup.js';

/** What a backup would be missed for. */
const holdingsOf = ({ tables, unread, files }: Manifest): string[] => [
  ...tables.map(({ entity }) => entity),
  ...(files.count > 0 ? ['the files'] : []),
  ...(unread.length === 0 ? ['everything that was asked for'] : []),
];

/**
 * Removes the backups that were made with the same arguments, but for the newest `keep`. An older one
 * stays while it is the last complete one, or the last to hold an entity. Gives the removed ids.
 */
export async function prune(
  { backups }: CallContext,
  made: Manifest,
  earlier: StoredBackup[],
  keep: number,
): Promise<string[]> {
  const kindOf = (one: Manifest): string => JSON.stringify([one.entity_names, one.skip_files]);
  const series = earlier.filter(({ manifest }) => kindOf(manifest) === kindOf(made));
  const [held, removed] = [new Set(holdingsOf(made)), new Array<string>()];
  for (const [at, { folder, manifest }] of series.entries()) {
    const holdings = holdingsOf(manifest);
    if (at + 1 < keep || holdings.some((one) => !held.has(one))) {
      for (const one of holdings) held.add(one);
      continue;
    }
    await backups.remove(folder);
    removed.push(manifest.id);
  }
  return removed;
}
