import { badRequest, Refusal } from '../refusal.js';
import type { Row, Table } from '../store/table.js';

function hasDuplicate(table: Table, drafts: Row[], names: string[]): boolean {
  const keyOf = (row: Row): string => JSON.stringify(names.map((name) => row[name]));
  const changed = drafts.filter((draft) => {
    const stored = table.get(draft.id);
    return (
      names.every((name) => draft[name] !== null) && (!stored || keyOf(stored) !== keyOf(draft))
    );
  });
  if (changed.length === 0) return false;
  const keys = new Set(changed.map(keyOf));
  // A deleted row is still in the table, so it keeps its value taken.
  return keys.size < changed.length || table.rows.some((row) => keys.has(keyOf(row)));
}

/** Checks rows as they would be after a write, before any of them is stored. */
export function assertConstraints(table: Table, drafts: Row[]): void {
  for (const { name, notNull, unique, generated } of table.storedFields) {
    if (generated) continue;
    if (notNull && drafts.some((draft) => draft[name] === null)) {
      throw badRequest(`Field "${name}" must not be null`);
    }
    if (unique && hasDuplicate(table, drafts, [name])) {
      throw badRequest(`Field "${name}" must be unique`);
    }
  }
  const index = table.entity.uniqueIndex;
  if (index && hasDuplicate(table, drafts, index.fields)) {
    // Documented for Enums: the database error comes through as a 500.
    throw new Refusal(500, `duplicate key value violates unique constraint "${index.name}"`);
  }
}
