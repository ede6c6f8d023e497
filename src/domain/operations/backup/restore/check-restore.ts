import { LeftBehind, type Left } from '../../../core/load/left-behind.js';
import { targetOf } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';
import { isLive, linksOf, savedValue } from '../../snapshots/saved-rows.js';
import type { ComparedTable, Comparison } from '../compare/comparison.js';
import type { RecordPair } from '../compare/record-pair.js';
import { movedPages, ORDER } from '../compare/differences.js';
import { identityOf } from '../compare/known-pairs.js';
import { fileCounts, liveIds } from '../compare/row-values.js';
import type { BackupScope } from '../compare/scope.js';
import { titleOfRow } from '../compare/shown-values.js';
import type { Column } from '../compare/table-pair.js';
import type { BackupSource } from './backup-source.js';

const DIFFERS = 'it differs from the backup after the restore';

/** The relations of a record that lead to records which were live in the backup, and are deleted now. */
function brokenLinks({ compared }: ComparedTable, { before, after }: RecordPair): Column[] {
  if (!before || !after) return [];
  return compared.filter(({ from, to }) => {
    const now = targetOf(to.field) === undefined ? [] : linksOf(savedValue(after, to));
    return (
      !now.every(isLive) && now.filter(isLive).length < liveIds(savedValue(before, from)).length
    );
  });
}

/**
 * Compares once more, since a tenant may take a write and store something else, and an automation
 * may answer it. Gives what differs still, but for the fields and entities that are `explained`.
 * It keeps which record became which, for the next restore.
 */
export async function stillDifferent(
  comparison: Comparison,
  { explained, language, keepsFiles }: { explained: Left[]; language: string; keepsFiles: boolean },
): Promise<Left[]> {
  const left = new LeftBehind();
  for (const table of comparison.tables) {
    const { entity } = table;
    const add = (field: string | undefined, reason: string, row: Row): void => {
      if (explained.some((one) => one.entity === entity && [field, undefined].includes(one.field)))
        return;
      const title = titleOfRow(table.before, row, language);
      left.add(entity, field, reason, title === null ? `id ${row.id}` : `${title} (id ${row.id})`);
    };
    const pairs = new Map<string, string>();
    for await (const batch of comparison.records(table)) {
      const moved = await movedPages(comparison, table, batch);
      for (const pair of batch) {
        const { status, before, after, changed } = pair;
        if (!before || status === 'added') continue;
        if (after && (!comparison.sides.sharesIds || before.id !== after.id))
          pairs.set(identityOf(before), identityOf(after));
        if (status === 'deleted')
          add(undefined, 'It is deleted still, or the record that it belongs to is', before);
        if (moved.has(pair)) add(ORDER, DIFFERS, before);
        for (const column of changed)
          if (!keepsFiles || !after || fileCounts(column, before, after)?.lost !== 0)
            add(column.to.name, DIFFERS, before);
        for (const { to } of status === 'deleted' ? [] : brokenLinks(table, pair))
          add(
            to.name,
            `it points at a deleted record of ${targetOf(to.field) ?? ''}: restore that too`,
            before,
          );
      }
    }
    await comparison.sides.known.add(entity, pairs);
  }
  return left.list();
}

/** The records outside the restore whose links were lost when these were erased. */
export async function lostLinks(
  { comparison, extras: { remade } }: BackupSource,
  scope: BackupScope,
): Promise<Left[]> {
  const [{ before: backup }, left] = [comparison.sides, new LeftBehind()];
  for (const { entity, slots, owner } of remade.size > 0 ? backup.shapes : []) {
    const isRestored = scope.entities.includes(entity);
    if (isRestored && (!scope.records || owner !== undefined)) continue;
    const asked = new Set(isRestored ? scope.records?.ids : []);
    for (const slot of slots) {
      const ids = remade.get(targetOf(slot.field) ?? '');
      const reason = 'it pointed at a record that has a new id now: restore this field too';
      for await (const rows of ids ? backup.rowsOf(entity) : [])
        for (const row of rows.filter((one) => isLive(one) && !asked.has(one.id)))
          if (liveIds(savedValue(row, slot)).some((id) => ids?.has(id)))
            left.add(entity, slot.name, reason, `id ${row.id}`);
    }
  }
  return left.list();
}
