import { idOf, type Json } from '../../../base/json.js';
import { valueIn, type Slot } from '../../../core/read/slots.js';
import { isToMany } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';
import { changesFor, slotsToInsert, type Draft } from './drafts.js';
import { ABSENT } from './pairing.js';

/**
 * The target's tabular rows that have no key. One is paired only with a source row that would be
 * written just like it: any looser match would move what the target keeps on one line to another.
 */
export class IdenticalRows {
  private readonly byOwner = new Map<number | null, Row[]>();

  constructor(
    private readonly owner: Slot,
    /** The id that a relation or an enum gets when an insert leaves it out. */
    private readonly defaults: Map<Slot, number | undefined>,
  ) {}

  add(record: Row): void {
    const owner = idOf(valueIn(record, this.owner)) ?? null;
    const rows = this.byOwner.get(owner) ?? [];
    rows.push(record);
    this.byOwner.set(owner, rows);
  }

  /** The first such row that is still free. */
  take(draft: Draft): number {
    const rows = this.byOwner.get(idOf(draft.values.get(this.owner)) ?? ABSENT) ?? [];
    const written: Draft = { ...draft, values: valuesWritten(draft), partial: [] };
    const omitted = [...draft.row.links.keys()].filter(
      (slot) => this.defaults.has(slot) && !isToMany(slot.field) && !draft.values.has(slot),
    );
    const at = rows.findIndex(
      (record) =>
        changesFor(written, record).size === 0 &&
        omitted.every((slot) => this.isUnset(record, slot)),
    );
    return at < 0 ? ABSENT : (rows.splice(at, 1)[0]?.id ?? ABSENT);
  }

  private isUnset(record: Row, slot: Slot): boolean {
    const id = idOf(valueIn(record, slot));
    return id == null || id === this.defaults.get(slot);
  }
}

/** Without the empty values that a default takes the place of. */
function valuesWritten(draft: Draft): Map<Slot, Json> {
  const sent = slotsToInsert(draft);
  return new Map(
    [...draft.values].filter(
      ([slot]) => sent.includes(slot) || slot.field.definition.default === undefined,
    ),
  );
}
