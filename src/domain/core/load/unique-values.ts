import type { Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { V1_ID_FIELD } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import { isSetByTenant } from '../read/entity-slots.js';
import { valueIn, type Slot } from '../read/slots.js';
import { comparable, isSameValue } from '../write/same-value.js';
import type { Draft, Pair } from './drafts.js';
import { inDraft, inRecord, isFilled, isUnique, wholeKey, type ValueOf } from './keys.js';
import { RecordFinder } from './record-finder.js';
import type { Problem, RowState, Source, SourceTable } from './source.js';
import { isDeleted, type TargetRecords } from './target-records.js';

/** A record that a row matched by name, and whose unique values say that it is another one. */
export function anotherRecord(
  source: Source,
  table: SourceTable,
  draft: Draft,
  record: Row,
): Problem | undefined {
  const [ours, theirs] = [inDraft(draft), inRecord(record)];
  const isSame = (slot: Slot): boolean => wholeKey([slot], ours) === wholeKey([slot], theirs);
  const isSurelyIts = table.keys
    .flat()
    .some(
      (slot) =>
        (isUnique(slot) || slot.name === V1_ID_FIELD) && isFilled(slot, ours) && isSame(slot),
    );
  if (isSurelyIts) return undefined;
  const held = [...draft.values.keys()].filter((slot) => isUnique(slot) && isFilled(slot, theirs));
  // A namesake that lacks a tax id is no reason to clear the record's.
  for (const slot of source.holdsRecords ? held : [])
    if (!isFilled(slot, ours)) draft.values.delete(slot);
  const differing = held.find((slot) => isFilled(slot, ours) && !isSame(slot));
  if (!differing) return undefined;
  return {
    reason: `It matches a record with another ${differing.name}, which is unique`,
    detail: `record ${record.id} has ${quote(theirs(differing))}`,
    next: `If they are the same, correct ${differing.name} in that record first. If not, match by ${differing.name}.`,
    isConflict: true,
  };
}

/** Foresees the tenant's refusal of a value that a unique field already holds. */
export class UniqueValues {
  /** By field and value, the rows of this load that will hold it. */
  private readonly claimed = new Map<string, RowState>();
  /** The values that earlier updates give up. New records are made first, and cannot take them. */
  private readonly freed = new Set<string>();
  private readonly finders = new Map<Slot, RecordFinder>();
  private holders = new Map<Slot, (row: ValueOf) => Row[]>();

  constructor(
    private readonly source: Source,
    private readonly table: SourceTable,
    private readonly target: TargetRecords,
  ) {}

  /** Looks up the values that these rows bring, so that `clashOf` sends nothing. */
  async load(pairs: Pair[]): Promise<void> {
    const slots = this.table.slots.filter((slot) => isUnique(slot) && !isSetByTenant(slot));
    const found = slots.map(async (slot) => {
      const bringing = pairs.filter(
        ([draft, record]) =>
          !draft.row.isOnlyMatched &&
          !(record && isSameValue(slot.field, draft.values.get(slot), valueIn(record, slot))),
      );
      const rows = bringing.map(([draft]) => inDraft(draft));
      const finder = this.finders.get(slot) ?? new RecordFinder(this.target, [[slot]]);
      this.finders.set(slot, finder);
      return [slot, await finder.find(rows, [slot])] as const;
    });
    this.holders = new Map(await Promise.all(found));
  }

  /** Claims the values if there is no clash. */
  clashOf(state: RowState, changes: Map<Slot, Json>, record: Row | undefined): Problem | undefined {
    const nameOf = (slot: Slot, value: Json): string =>
      slot.name + JSON.stringify(comparable(slot.field, value));
    const unique = [...changes].filter(([slot]) => this.holders.has(slot));
    for (const [slot, value] of unique.filter(([, one]) => one !== null)) {
      const name = nameOf(slot, value);
      const holder = (this.holders.get(slot)?.(() => value) ?? []).find(
        (one) => one.id !== record?.id && nameOf(slot, valueIn(one, slot)) === name,
      );
      const rival = this.claimed.get(name);
      if (rival) return this.clash(slot, value, 'another row', `row ${rival.sourceId}`);
      if (holder && !(record && this.freed.has(name))) return this.heldBy(holder, slot, value);
    }
    for (const [slot, value] of unique) {
      if (value !== null) this.claimed.set(nameOf(slot, value), state);
      if (record) this.freed.add(nameOf(slot, valueIn(record, slot)));
    }
    return undefined;
  }

  private heldBy(holder: Row, slot: Slot, value: Json): Problem {
    const { keyArgument } = this.source;
    const whose = isDeleted(holder) ? 'a deleted record' : 'another record';
    const restore = isDeleted(holder) ? ', and give if_deleted=restore' : '';
    return {
      ...this.clash(slot, value, whose, `record ${holder.id}`),
      next:
        keyArgument &&
        `If that is the row's record, match by ${slot.name} in ${keyArgument}${restore}.`,
    };
  }

  private clash({ name }: Slot, value: Json, whose: string, which: string): Problem {
    const reason = `${name} is unique, and ${whose} has the same value`;
    return { reason, detail: `${quote(value)} in ${which}`, isConflict: true };
  }
}
