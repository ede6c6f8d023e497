import { inBatches, inRequests, ROWS_AT_ONCE } from '../../base/batches.js';
import { invalidArgument } from '../../base/errors.js';
import { idsIn, type Json } from '../../base/json.js';
import { APOSTROPHES } from '../../base/text/apostrophes.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { scanRows } from '../../core/read/read-rows.js';
import { slotProjection, valueIn, type Slot } from '../../core/read/slots.js';
import { textsOf } from '../../core/read/titles.js';
import { comparable } from '../../core/write/same-value.js';
import { isOpaque, isToMany, isToOne } from '../../platform/field-kinds.js';
import { where, type Filter } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import { whyNotImported } from './entity-slots.js';
import { awaitsRow } from './file-links.js';
import type { NewRow } from './new-rows.js';
import type { FileRow } from './row-reader.js';

/** Text as a key compares it. */
export const keyText = (text: string): string => text.trim().replace(APOSTROPHES, "'");

const isTranslated = ({ field }: Slot): boolean => field.type === 'multi-language';

/** What a value is known by. Text by language is known by each of its translations. */
function keyParts(slot: Slot, value: Json): Json[] {
  if (isTranslated(slot)) return [...new Set(textsOf(value).map(keyText))];
  const part = comparable(slot.field, value);
  return [typeof part === 'string' ? keyText(part) : part];
}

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
  private idsByText: Map<Json, number[]> | undefined;

  constructor(
    private readonly context: ReadContext,
    private readonly entity: string,
    private readonly keys: Slot[],
  ) {
    const unfit = keys.find(
      (slot) =>
        isToMany(slot.field) ||
        (isOpaque(slot.field) && !isTranslated(slot)) ||
        slot.field.isEncrypted,
    );
    if (unfit)
      throw invalidArgument(
        `key_fields: ${unfit.name} cannot be compared.`,
        'Choose fields with one plain value, such as a code.',
      );
  }

  /** Reads the records that these rows may match, with the values of `slots`. */
  async load(rows: FileRow[], slots: Slot[]): Promise<void> {
    this.found = new Map();
    const keyed = rows.filter(
      (row) =>
        this.emptyKey(row) === undefined &&
        !this.keys.some(({ field }, at) => isToOne(field) && awaitsRow(this.keyValues(row)[at])),
    );
    if (this.keys.length === 0 || keyed.length === 0) return;
    const fields = await slotProjection(this.context, slots);
    const seen = new Set<number>();
    for (const some of inRequests(keyed, (row) =>
      this.keys.map((slot) => spellingsOf(slot, row)),
    )) {
      for (const filters of await this.searchesFor(some)) {
        const query = { filters, fields, includeDeletedRelations: true };
        for await (const records of scanRows(this.context, this.entity, query)) {
          for (const record of records.filter(({ id }) => !seen.has(id))) {
            for (const key of this.keysOf((slot) => valueIn(record, slot)))
              this.found.set(key, [...(this.found.get(key) ?? []).slice(0, 10), record]);
            seen.add(record.id);
          }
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
    this.idsByText = undefined;
    await this.load(keyed, this.keys);
    const found = rows.map(({ values }) =>
      this.recordsWith(this.keysOf((slot) => valueIn(values, slot))),
    );
    return found.every((records) => records.length === 1)
      ? found.flat().map(({ id }) => ({ id }))
      : undefined;
  }

  hasKeyOf({ values }: FileRow, record: Row): boolean {
    const held = this.keysOf((slot) => valueIn(record, slot));
    return this.keysOf((slot) => values.get(slot) ?? null).some((key) => held.includes(key));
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
    const keys = this.keysOf((slot) => row.values.get(slot) ?? null);
    const [record, ...others] = this.recordsWith(keys);
    // Two rows may name one record, each in another language.
    if (record && others.length === 0) keys.push(...this.keysOf((slot) => valueIn(record, slot)));
    const first = keys.map((key) => this.seen.get(key)).find((number) => number !== undefined);
    if (first !== undefined)
      throw invalidArgument(
        `It has the same key as row ${first}.`,
        'Keep one of them, or add a field to key_fields.',
      );
    for (const key of keys) this.seen.set(key, row.number);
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

  private keyValues({ values }: FileRow): Json[] {
    return this.keys.map((slot) => values.get(slot) ?? null);
  }

  private recordsWith(keys: string[]): Row[] {
    return [...new Set(keys.flatMap((key) => this.found.get(key) ?? []))];
  }

  private async searchesFor(rows: FileRow[]): Promise<Filter[][]> {
    const filters = this.filtersFor(rows);
    const slot = this.keys.find(isTranslated);
    if (!slot) return [filters];
    const index = (this.idsByText ??= await this.readTexts(slot));
    const texts = new Set(rows.flatMap(({ values }) => keyParts(slot, values.get(slot) ?? null)));
    const ids = new Set([...texts].flatMap((text) => index.get(text) ?? []));
    return inBatches([...ids], ROWS_AT_ONCE).map((some) => [...filters, where('id', 'in', some)]);
  }

  /** No source says how a filter compares text by language, and a miss would double a record. So the column is read whole. */
  private async readTexts(slot: Slot): Promise<Map<Json, number[]>> {
    const index = new Map<Json, number[]>();
    const fields = await slotProjection(this.context, [slot]);
    for await (const records of scanRows(this.context, this.entity, { fields })) {
      for (const record of records)
        for (const text of keyParts(slot, valueIn(record, slot)))
          if (!index.get(text)?.push(record.id)) index.set(text, [record.id]);
    }
    return index;
  }

  private filtersFor(rows: FileRow[]): Filter[] {
    return this.keys
      .filter((slot) => !isTranslated(slot))
      .map((slot) => {
        const values = rows.flatMap((row) => spellingsOf(slot, row));
        return isToOne(slot.field)
          ? where(`${slot.name}.id`, 'in', [...new Set(idsIn(values))])
          : where(slot.name, 'in', [...new Set(values)]);
      });
  }

  private emptyKey({ values }: FileRow): Slot | undefined {
    return this.keys.find((slot) => {
      const value = values.get(slot);
      return value == null || (isTranslated(slot) && textsOf(value).length === 0);
    });
  }

  /** One key, or one for each translation. */
  private keysOf(valueOf: (slot: Slot) => Json): string[] {
    return this.keys
      .reduce<Json[][]>(
        (keys, slot) =>
          keyParts(slot, valueOf(slot)).flatMap((part) => keys.map((key) => [...key, part])),
        [[]],
      )
      .map((key) => JSON.stringify(key));
  }
}
