import { sideBySide } from '../../../base/side-by-side.js';
import type { ComparedTable, Comparison } from './comparison.js';
import type { RecordPair } from './record-pair.js';
import type { Status } from './presence.js';
import { ownerOfRow, sidesOf, titleOfRow, type Sides } from './shown-values.js';
import type { Column } from './table-pair.js';

/** One record that differs. `id` is the one that it has in the backup, if it is there. */
export interface Difference {
  table: ComparedTable;
  change: Exclude<Status, 'same'>;
  id: number;
  title: string | null;
  /** The record that it belongs to. */
  of: string | undefined;
  /** With no column, the order of a page's blocks. */
  fields: (Sides & { column?: Column })[];
}

export type EntityCounts = Record<Difference['change'], number> & {
  entity: string;
  /** By field, in how many records it changed. */
  fields: Record<string, number>;
};

export const ORDER = 'order of blocks';

export const fieldNameOf = ({ column }: Difference['fields'][number]): string =>
  column?.to.name ?? ORDER;

/** Of the pages among these records, those whose blocks were moved, with their order in the backup. */
export async function movedPages(
  comparison: Comparison,
  { entity }: ComparedTable,
  batch: RecordPair[],
): Promise<Map<RecordPair, number[]>> {
  const moved = new Map<RecordPair, number[]>();
  await sideBySide(entity === 'Pages' ? batch : [], async (pair) => {
    const { status, before, after } = pair;
    const isOnBoth = before && after && (status === 'same' || status === 'changed');
    const order = isOnBoth ? await comparison.orderIfMoved(before, after) : undefined;
    if (order) moved.set(pair, order);
  });
  return moved;
}

function differenceOf(
  table: ComparedTable,
  { status, before, after, changed }: RecordPair,
  { isMoved, language }: { isMoved: boolean; language: string },
): Difference[] {
  const [row, shape] = status === 'deleted' ? [before, table.before] : [after, table.after];
  if (!row || (status === 'same' && !isMoved)) return [];
  const values =
    status === 'changed' && before && after
      ? changed.map((column) => ({ column, ...sidesOf(column, before, after) }))
      : [];
  return [
    {
      table,
      change: status === 'same' ? 'changed' : status,
      id: status === 'added' ? row.id : (before?.id ?? row.id),
      title: titleOfRow(shape, row, language),
      of: ownerOfRow(shape, row, language),
      fields: isMoved ? [...values, { before: null, after: null }] : values,
    },
  ];
}

/** Every difference, and their counts by entity once all have been read. */
export class Differences {
  readonly counts: EntityCounts[] = [];

  constructor(
    private readonly comparison: Comparison,
    private readonly language: string,
  ) {}

  async *pages(): AsyncGenerator<Difference[]> {
    const { comparison, language } = this;
    for (const table of comparison.tables) {
      const counts: EntityCounts = {
        entity: table.entity,
        added: 0,
        deleted: 0,
        changed: 0,
        fields: {},
      };
      const fields = new Map<string, number>();
      for await (const batch of comparison.records(table)) {
        const moved = await movedPages(comparison, table, batch);
        const page = batch.flatMap((pair) =>
          differenceOf(table, pair, { isMoved: moved.has(pair), language }),
        );
        for (const { change } of page) counts[change] += 1;
        for (const name of page.flatMap((one) => one.fields.map(fieldNameOf)))
          fields.set(name, (fields.get(name) ?? 0) + 1);
        yield page;
      }
      if (counts.added + counts.deleted + counts.changed > 0)
        this.counts.push({ ...counts, fields: Object.fromEntries(fields) });
    }
  }
}
