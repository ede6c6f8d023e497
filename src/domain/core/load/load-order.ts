import { targetOf } from '../../platform/field-kinds.js';
import { isEssential } from './drafts.js';
import type { SourceTable } from './source.js';

/** Each entity after those that it points at. A cycle is entered where its links can be filled in later. */
export function inDependencyOrder(tables: SourceTable[]): SourceTable[] {
  const left = new Map(tables.map((table) => [table.entity, table]));
  const waits = (table: SourceTable, onlyEssential: boolean): boolean =>
    table.slots.some((slot) => {
      const target = targetOf(slot.field) ?? '';
      return (
        target !== table.entity && left.has(target) && (!onlyEssential || isEssential(table, slot))
      );
    });

  const ordered: SourceTable[] = [];
  for (;;) {
    const rest = [...left.values()];
    const next =
      rest.find((one) => !waits(one, false)) ?? rest.find((one) => !waits(one, true)) ?? rest[0];
    if (!next) return ordered;
    ordered.push(next);
    left.delete(next.entity);
  }
}
