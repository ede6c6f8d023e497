import { inRequests } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { APOSTROPHES } from '../../base/text/apostrophes.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { CallContext } from '../../core/operation/call-context.js';
import { scanRows } from '../../core/read/read-rows.js';
import { comparable } from '../../core/write/same-value.js';
import { slotProjection, valueIn, type Slot } from '../../core/write/slots.js';
import { idsIn } from '../../core/write/to-many-change.js';
import { isOpaque, isToMany, isToOne } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import { whyNotImported } from './entity-slots.js';
import type { NewRow } from './new-rows.js';
import type { FileRow } from './row-reader.js';

/** A record may hold a text key with another apostrophe, or with the spaces that the file has around it. */
function spellingsOf(slot: Slot, { values, typed }: FileRow): Json[] {
  const value = values.get(slot) ?? null;
  if (slot.field.type !== 'text' || typeof value !== 'string') return [value];
  const respelt = Array.from(APOSTROPHES.source.slice(1, -1), (sign) =>
    value.replace(APOSTROPHES, sign),
  );
  return [...new Set([value, ...respelt, typed?.get(slot) ?? value])];
}

/** A key that the tenant rounds would never be found again, so each run would add a record. */
function assertKeptWhole({ name, field }: Slot, value: Json | undefined): void {
  const places = field.definition.decimalPlaces ?? 2;
  if (field.type !== 'numeric' || typeof value !== 'number') return;
  if (Number(value.toFixed(places)) === value) return;
  throw invalidArgument(
    `Its key ${name} is ${value}, but the field keeps ${places} decimal places.`,
    'Round it.',
  );
}

/** Finds the record, if there is one, that each row's `key_fields` stand for. */
export class KeyMatcher {
  /** The row that first had each key. */
  private readonly seen = new Map<string, number>();
  private found = new Map<string, Row[]>();

  constructor(
    private readonly context: CallContext,
    private readonly entity: string,
    private readonly keys: Slot[],
  ) {
    const unfit = keys.find(({ field }) => isToMany(field) || isOpaque(field) || field.isEncrypted);
    if (unfit)
      throw invalidArgument(
        `key_fields: ${unfit.name} cannot be compared.`,
        'Choose fields with one plain value, such as a code.',
      );
  }

  /** Reads the records that these rows may match, with the values of `slots`. */
  async load(rows: FileRow[], slots: Slot[]): Promise<void> {
    this.found = new Map();
    const keyed = rows.filter((row) => this.emptyKey(row) === undefined);
    if (this.keys.length === 0 || keyed.length === 0) return;
    const fields = await slotProjection(this.context, slots);
    const seen = new Set<number>();
    for (const some of inRequests(keyed, (row) =>
      this.keys.map((slot) => spellingsOf(slot, row)),
    )) {
      const query = { filters: this.filtersFor(some), fields, includeDeletedRelations: true };
      for await (const records of scanRows(this.context, this.entity, query)) {
        for (const record of records.filter(({ id }) => !seen.has(id))) {
          const key = this.keyOf((slot) => valueIn(record, slot));
          this.found.set(key, [...(this.found.get(key) ?? []).slice(0, 10), record]);
          seen.add(record.id);
        }
      }
    }
  }

  /** A row's key in words, or nothing where the import has no key. */
  describe({ values }: FileRow): string | undefined {
    return (
      this.keys.map((slot) => `${slot.name} ${quote(values.get(slot))}`).join(' and ') || undefined
    );
  }

  /** The one record that has the key of each of these rows, if all have one by now. */
  async findAll(rows: NewRow[]): Promise<Row[] | undefined> {
    if (this.keys.length === 0) return undefined;
    const keyed = rows.map(({ number, values }) => ({
      number,
      values: new Map(this.keys.map((slot) => [slot, valueIn(values, slot)])),
    }));
    await this.load(keyed, this.keys);
    const found = rows.map(
      ({ values }) => this.found.get(this.keyOf((slot) => valueIn(values, slot))) ?? [],
    );
    return found.every((records) => records.length === 1)
      ? found.flat().map(({ id }) => ({ id }))
      : undefined;
  }

  hasKeyOf({ values }: FileRow, record: Row): boolean {
    return (
      this.keyOf((slot) => values.get(slot) ?? null) === this.keyOf((slot) => valueIn(record, slot))
    );
  }

  /** Nothing, for a row that is new. Fails for one that cannot be told. */
  match(row: FileRow): Row | undefined {
    const empty = this.emptyKey(row);
    if (empty)
      throw invalidArgument(
        `Its key ${empty.name} is empty.`,
        'Fill it in, or import that row without key_fields.',
      );
    if (this.keys.length === 0) return undefined;
    for (const slot of this.keys) assertKeptWhole(slot, row.values.get(slot));
    const key = this.keyOf((slot) => row.values.get(slot) ?? null);
    const first = this.seen.get(key);
    if (first !== undefined)
      throw invalidArgument(
        `It has the same key as row ${first}.`,
        'Keep one of them, or add a field to key_fields.',
      );
    this.seen.set(key, row.number);
    const [record, ...others] = this.found.get(key) ?? [];
    if (record && others.length > 0) {
      throw invalidArgument(
        `Its key matches the records ${listSome([record, ...others].map(({ id }) => String(id)))}.`,
        'Add a field to key_fields.',
      );
    }
    const generated = record ? undefined : this.keys.find(whyNotImported);
    if (!generated) return record;
    throw invalidArgument(
      `No record has this ${generated.name}, and a new one cannot be given it.`,
      'Import that row without key_fields.',
    );
  }

  private filtersFor(rows: FileRow[]): Filter[] {
    return this.keys.map((slot) => {
      const values = rows.flatMap((row) => spellingsOf(slot, row));
      return isToOne(slot.field)
        ? where(`${slot.name}.id`, 'in', [...new Set(idsIn(values))])
        : where(slot.name, 'in', [...new Set(values)]);
    });
  }

  private emptyKey({ values }: FileRow): Slot | undefined {
    return this.keys.find((slot) => values.get(slot) == null);
  }

  private keyOf(valueOf: (slot: Slot) => Json): string {
    const parts = this.keys.map((slot) => comparable(slot.field, valueOf(slot)));
    return JSON.stringify(
      parts.map((part) =>
        typeof part === 'string' ? part.trim().replace(APOSTROPHES, "'") : part,
      ),
    );
  }
}
