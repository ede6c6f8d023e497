import { inRequests } from '../../base/batches.js';
import { idOf, idsIn, type Json } from '../../base/json.js';
import { APOSTROPHES } from '../../base/text/apostrophes.js';
import { isToOne } from '../../platform/field-kinds.js';
import { anyOf, where, type Filter } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { Slot } from '../read/slots.js';
import { rowBehind } from './drafts.js';
import { inRecord, isFilled, isTranslated, keyText, looseKeys, type ValueOf } from './keys.js';
import { asLookAlike, lookAlikesOf } from './look-alikes.js';
import { isDeleted, type TargetRecords } from './target-records.js';

/** More records than this under one key are as ambiguous as these. */
const MOST_NAMESAKES = 20;

/** A record may hold a text key with another apostrophe. */
function spellingsOf(slot: Slot, valueOf: ValueOf): Json[] {
  const value = valueOf(slot);
  if (slot.field.type !== 'text' || typeof value !== 'string') return [value];
  if (!keyText(value).includes("'")) return [value.trim()];
  const respelt = Array.from(APOSTROPHES.source.slice(1, -1), (sign) =>
    value.trim().replace(APOSTROPHES, sign),
  );
  return [...new Set([value.trim(), ...respelt])];
}

type Spellings = (slot: Slot, valueOf: ValueOf) => Json[];

const looseSpellingsOf: Spellings = (slot, valueOf) =>
  spellingsOf(slot, valueOf).flatMap((value): Json[] =>
    slot.field.type === 'text' && typeof value === 'string' ? lookAlikesOf(value) : [value],
  );

function filtersFor(key: Slot[], rows: ValueOf[], spellings: Spellings): Filter[] {
  return key.map((slot) => {
    const values = rows.flatMap((row) => spellings(slot, row));
    return isToOne(slot.field)
      ? where(`${slot.name}.id`, 'in', [...new Set(idsIn(values))])
      : where(slot.name, 'in', [...new Set(values)]);
  });
}

/** Finds the records that have a row's values in any of some keys, a page of rows at a time. */
export class RecordFinder {
  /** By key, the ids of its records. A deleted one's is negative. */
  private index: Promise<Map<string, number | number[]>> | undefined;

  constructor(
    private readonly target: TargetRecords,
    private readonly keys: Slot[][],
    /**
     * Read the keys of the whole table once, in place of a search for each page. No source says how a
     * filter compares text by language, and a miss would double a record.
     */
    private readonly readsAll = keys.flat().some(isTranslated),
    /** Also find a key in another letter case, or with more or fewer leading zeros. */
    private readonly findsLookAlikes = false,
  ) {}

  /** Gives what each of these rows finds, with the values of `slots`. */
  async find(rows: ValueOf[], slots: Slot[]): Promise<(row: ValueOf) => Row[]> {
    const found = new Map<string, Map<number, Row>>();
    for await (const records of this.readsAll
      ? this.indexed(rows, slots)
      : this.searched(rows, slots))
      for (const record of records)
        for (const key of this.keysOf(inRecord(record))) {
          const namesakes = found.get(key) ?? new Map<number, Row>();
          if (namesakes.size < MOST_NAMESAKES) found.set(key, namesakes.set(record.id, record));
        }
    if (found.size === 0) return () => [];
    return (row) => [
      ...new Map(this.keysOf(row).flatMap((key) => [...(found.get(key) ?? [])])).values(),
    ];
  }

  private keysOf(valueOf: ValueOf): string[] {
    const compared = this.findsLookAlikes ? asLookAlike(valueOf) : valueOf;
    return this.keys.flatMap((key, at) => looseKeys(key, compared).map((one) => `${at}${one}`));
  }

  private async *searched(rows: ValueOf[], slots: Slot[]): AsyncGenerator<Iterable<Row>> {
    if (rows.length > 0) yield* this.indexed(rows, slots);
    const spellings = this.findsLookAlikes ? looseSpellingsOf : spellingsOf;
    for (const key of this.keys) {
      const isKnown = (slot: Slot, row: ValueOf): boolean =>
        isFilled(slot, row) && !(isToOne(slot.field) && rowBehind(idOf(row(slot))));
      const keyed = rows.filter((row) => key.every((slot) => isKnown(slot, row)));
      const scans = inRequests(keyed, (row) => key.map((slot) => spellings(slot, row))).map(
        (some) => this.target.scan(slots, filtersFor(key, some, spellings)),
      );
      // Their first pages are asked for side by side.
      for (const first of await Promise.all(scans.map((scan) => scan.next())))
        if (!first.done) yield first.value;
      for (const scan of scans) yield* scan;
    }
  }

  private async *indexed(rows: ValueOf[], slots: Slot[]): AsyncGenerator<Iterable<Row>> {
    const index = await (this.index ??= this.readKeys());
    if (index.size === 0) return;
    const ids = rows.flatMap((row) =>
      this.keysOf(row).flatMap((key) => [index.get(key) ?? []].flat().slice(0, MOST_NAMESAKES)),
    );
    const [live, deleted] = [ids.filter((id) => id > 0), ids.flatMap((id) => (id < 0 ? -id : []))];
    yield (await this.target.byIds(slots, live)).values();
    yield (await this.target.byIds(slots, deleted, true)).values();
  }

  /** Nearly every key has one id, and a list for each would double the memory. */
  private async readKeys(): Promise<Map<string, number | number[]>> {
    const index = new Map<string, number | number[]>();
    // No search for a value finds it with spaces around it, so such records are always indexed.
    const texts = this.keys.flat().filter(({ field }) => field.type === 'text');
    const padded = texts.flatMap(({ name }) => [
      where(name, 'like', ' %'),
      where(name, 'like', '% '),
    ]);
    if (!this.readsAll && padded.length === 0) return index;
    for await (const records of this.target.scan(
      this.keys.flat(),
      this.readsAll ? [] : [anyOf(...padded)],
    ))
      for (const record of records)
        for (const key of this.keysOf(inRecord(record))) {
          const isInTrash = isDeleted(record) || this.target.revived.has(record.id);
          const [id, known] = [isInTrash ? -record.id : record.id, index.get(key)];
          if (Array.isArray(known)) known.push(id);
          else index.set(key, known === undefined ? id : [known, id]);
        }
    return index;
  }
}
