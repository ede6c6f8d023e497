import type { FileValue } from '../../bulk/copy/source-files.js';
import { isForFiles } from '../../bulk/copy/tenant-table.js';
import { attachedIn } from '../../files/file-fields.js';
import { isLive, linksOf, savedValue } from '../../snapshots/saved-rows.js';
import type { ComparedTable } from '../compare/comparison.js';
import type { RecordPair } from '../compare/record-pair.js';
import type { Counterparts } from '../compare/counterparts.js';
import { liveIds, storedFiles } from '../compare/row-values.js';
import type { Column } from '../compare/table-pair.js';

/** On another tenant a file of the same name may hold something else, so there every file field counts. */
function fileColumnsOf(
  { sharesIds }: Counterparts,
  table: ComparedTable,
  { before, after, changed }: RecordPair,
): Column[] {
  const hasFiles = ({ from }: Column): boolean =>
    before !== undefined && liveIds(savedValue(before, from)).length > 0;
  return table.compared.filter(
    (column) =>
      isForFiles(column.to) &&
      (changed.includes(column) || ((!sharesIds || !after) && hasFiles(column))),
  );
}

/** The files that these records are to have, in the fields that may differ. */
export async function fileValuesOf(
  sides: Counterparts,
  table: ComparedTable,
  pairs: RecordPair[],
): Promise<FileValue[]> {
  const values = pairs.flatMap((pair) =>
    fileColumnsOf(sides, table, pair).flatMap(({ from, to: slot }) => {
      const { before } = pair;
      if (!before) return [];
      const attached = attachedIn(linksOf(savedValue(before, from)).filter(isLive));
      return { entity: table.entity, sourceId: before.id, slot, attached };
    }),
  );
  const ids = values.flatMap(({ attached }) => attached.map(({ id }) => id));
  const stored = sides.sharesIds ? await storedFiles(sides.after, ids) : undefined;
  return values.map(({ attached, ...value }) => ({
    ...value,
    files: attached.map(({ id, fileName: name }) => {
      const row = stored?.get(id);
      return {
        name,
        open: () => sides.before.download(id),
        here: row && { id, isDeleted: !isLive(row) },
      };
    }),
  }));
}
