import { checksumOf } from '../../base/text/digest.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { Row } from '../../ports/records-api.js';
import type { Slot } from '../read/slots.js';
import { asStored, decimalPlacesOf } from '../write/same-value.js';
import { lostEssential, type Draft, type Pair, type ReadDraft } from './drafts.js';
import {
  disagree,
  inDraft,
  inRecord,
  isFilled,
  isUnique,
  looseKeys,
  wholeKey,
  type ValueOf,
} from './keys.js';
import type { LinePairing } from './line-pairing.js';
import { LookAlikeMatcher } from './look-alike-matcher.js';
import { RecordFinder } from './record-finder.js';
import type { LoadOptions, Problem, RowState, Source, SourceTable } from './source.js';
import { isDeleted, type TargetRecords } from './target-records.js';

export interface MatcherParts {
  source: Source;
  table: SourceTable;
  target: TargetRecords;
  mode: LoadOptions['mode'];
  /** Whether a deleted record with a row's key is no concern of that row. */
  ignores: (draft: ReadDraft, deleted: Row, key: Slot[]) => Promise<boolean>;
  refuse: (draft: Draft, problem: Problem) => void;
  /** For tabular rows, which may do without a key. */
  lines: LinePairing | undefined;
}

/** A key that the tenant rounds would never be found again, so each run would add a record. */
function roundedKey(key: Slot[], valueOf: ValueOf): Problem | undefined {
  const slot = key.find((one) => {
    const value = valueOf(one);
    return typeof value === 'number' && asStored(one.field, value) !== value;
  });
  if (!slot) return undefined;
  const reason = `Its key ${slot.name} has over the ${decimalPlacesOf(slot.field)} decimal places that the field keeps`;
  return { reason, detail: quote(valueOf(slot)), next: 'Round it.' };
}

const checksumIn = ({ values }: Draft): number =>
  checksumOf(JSON.stringify([...values].map(([{ name }, value]) => [name, value])));

/** Pairs the rows of one table with the records that they stand for. */
export class KeyMatcher {
  /** By id, the row that each record went to. */
  readonly taken = new Map<number, RowState>();
  /** How many of those are not deleted. */
  liveTaken = 0;
  private readonly firstWith = new Map<string, RowState>();
  /** Rows that fit a record only loosely. A later row may have the better claim to it. */
  private readonly waiting: [ReadDraft, Row[]][] = [];
  private readonly finder: RecordFinder;
  /** Only a person's file has look-alikes: another system's keys are as exact as ours. */
  private readonly lookAlikes: LookAlikeMatcher | undefined;
  private readonly advice: string | undefined;

  constructor(private readonly parts: MatcherParts) {
    const { source, table, target } = parts;
    this.finder = new RecordFinder(target, table.keys, source.holdsRecords || undefined);
    this.lookAlikes = source.holdsRecords ? undefined : new LookAlikeMatcher(table, target);
    this.advice = source.keyArgument && `Give ${source.keyArgument} a key that tells them apart.`;
  }

  /** The rows that can be paired by now. */
  async match(drafts: ReadDraft[]): Promise<Pair[]> {
    const { source, table, lines } = this.parts;
    if (source.isExact) return this.named(drafts);
    const slots = drafts.every(({ row }) => row.isOnlyMatched) ? table.keys.flat() : table.slots;
    const isSought = table.keys.length > 0 && !table.lacksKey;
    const find = isSought ? await this.finder.find(drafts.map(inDraft), slots) : () => [];
    const pairs: Pair[] = [];
    for (const draft of drafts) {
      const key = this.keyOf(inDraft(draft));
      const all = find(inDraft(draft));
      const found = key && all.some(isDeleted) ? await this.candidates(draft, key, all) : all;
      const pair = this.admits(draft, key) ? this.pair(draft, key, found) : undefined;
      if (pair && !pair[1] && lines) pairs.push(...this.claimed(await lines.match(draft)));
      else if (pair) pairs.push(pair);
    }
    return this.withLookAlikes(pairs);
  }

  /** The others, once all rows have been seen. */
  rest(): Pair[] {
    const taken = new Set(this.taken.keys());
    this.firstWith.clear();
    const loose = this.waiting.splice(0).flatMap(([draft, found]) => {
      const ours = inDraft(draft);
      const free = found.filter((one) => !taken.has(one.id) && !this.isAnother(ours, one));
      const keys = this.parts.table.keys.flat();
      const agreeing = free.filter((one) => !disagree(keys, ours, inRecord(one)));
      if (agreeing.length > 0 || free.length === 0) return [this.take(draft, agreeing)];
      const reason = 'Its key agrees with a record in one language and differs in another';
      this.parts.refuse(draft, { reason, next: this.advice });
      return [];
    });
    const lines = this.parts.lines?.rest((id) => this.taken.has(id)) ?? [];
    return [...loose.filter((pair) => pair !== undefined), ...this.claimed(lines)];
  }

  /** After the exact matches, so that a record which a row spells exactly is no other row's. */
  private async withLookAlikes(pairs: Pair[]): Promise<Pair[]> {
    const { lookAlikes } = this;
    if (!lookAlikes) return pairs;
    const find = await lookAlikes.find(pairs.flatMap(([draft, record]) => (record ? [] : draft)));
    return pairs
      .map((pair) => (pair[1] ? pair : this.takeLookAlike(lookAlikes, pair[0], find(pair[0]))))
      .filter((pair) => pair !== undefined);
  }

  private takeLookAlike(
    lookAlikes: LookAlikeMatcher,
    draft: ReadDraft,
    found: Row[],
  ): Pair | undefined {
    const { mode = 'upsert', refuse } = this.parts;
    // A record that another look-alike has taken stays in, so that `take` refuses this row as its twin.
    const free = found.filter(({ id }) => !this.taken.has(id) || this.taken.get(id)?.isLookAlike);
    const [record] = free;
    if (!record) return [draft, undefined];
    const doubt = mode === 'upsert' ? lookAlikes.doubtAbout(draft, record) : undefined;
    if (doubt) {
      refuse(draft, doubt);
      return undefined;
    }
    const pair = this.take(draft, free);
    if (pair) lookAlikes.adopt(draft, record);
    return pair;
  }

  /** Each row with the record that it names. */
  private async named(drafts: ReadDraft[]): Promise<Pair[]> {
    const { table, target, refuse } = this.parts;
    const read = (areDeleted: boolean): Promise<Map<number, Row>> => {
      const ids = drafts.flatMap(({ row }) =>
        row.record?.isDeleted === areDeleted ? row.record.id : [],
      );
      return target.byIds(table.slots, ids, areDeleted);
    };
    const records = new Map(
      (await Promise.all([read(false), read(true)])).flatMap((some) => [...some]),
    );
    return drafts.flatMap((draft): Pair[] => {
      const record = draft.row.record && records.get(draft.row.record.id);
      if (record || !draft.row.record) return [[draft, record]];
      refuse(draft, { reason: 'Its record was deleted or restored just now', isConflict: true });
      return [];
    });
  }

  private claimed(pairs: Pair[]): Pair[] {
    for (const [{ state }, record] of pairs) if (record) this.taken.set(record.id, state);
    return pairs;
  }

  /** A file's key must be whole, since an empty cell cannot be searched for. */
  private keyOf(valueOf: ValueOf): Slot[] | undefined {
    const { source, table } = this.parts;
    return table.keys.find((key) =>
      key[source.holdsRecords ? 'some' : 'every']((slot) => isFilled(slot, valueOf)),
    );
  }

  private identityOf(valueOf: ValueOf, key = this.keyOf(valueOf) ?? []): string {
    return wholeKey(key, valueOf, this.parts.table.keys.indexOf(key));
  }

  /** Both have a unique key, and it differs. */
  private isAnother(ours: ValueOf, record: Row): boolean {
    const theirs = inRecord(record);
    return this.parts.table.keys.some(
      (key) =>
        key.every((slot) => isUnique(slot) && isFilled(slot, ours) && isFilled(slot, theirs)) &&
        wholeKey(key, ours) !== wholeKey(key, theirs),
    );
  }

  private async candidates(draft: ReadDraft, key: Slot[], found: Row[]): Promise<Row[]> {
    const kept = found.filter((record) => !isDeleted(record));
    for (const record of found.filter(isDeleted))
      if (!(await this.parts.ignores(draft, record, key))) kept.push(record);
    return kept;
  }

  private admits(draft: ReadDraft, key: Slot[] | undefined): boolean {
    const { table, lines, refuse } = this.parts;
    if (key && draft.lost.length === 0 && !roundedKey(key, inDraft(draft))) return true;
    const names = (lines ? [] : table.keys.flat()).map(({ name }) => name);
    const empty = { reason: `Its key ${names.join(', ')} is empty`, next: 'Fill it in.' };
    const problem =
      lostEssential(draft, (name) => name === table.owner?.name || names.includes(name)) ??
      (key ? roundedKey(key, inDraft(draft)) : names.length > 0 ? empty : undefined);
    if (problem) refuse(draft, problem);
    return !problem;
  }

  private pair(draft: ReadDraft, key: Slot[] | undefined, found: Row[]): Pair | undefined {
    const { holdsRecords } = this.parts.source;
    if (!key) return [draft, undefined];
    const names = holdsRecords
      ? [this.identityOf(inDraft(draft), key)]
      : looseKeys(key, inDraft(draft));
    const first = names.map((name) => this.firstWith.get(name)).find(Boolean);
    const checksum = holdsRecords ? undefined : checksumIn(draft);
    if (first) {
      if (checksum !== undefined && checksum === first.checksum) {
        draft.state.action = 'skipped';
        draft.state.isRepeat = true;
      } else this.refuseTwins(first, draft);
      return undefined;
    }
    if (checksum !== undefined) draft.state.checksum = checksum;
    for (const name of names) this.firstWith.set(name, draft.state);
    if (!holdsRecords) return this.take(draft, found);
    const sure = found.filter((record) => this.identityOf(inRecord(record)) === names[0]);
    if (sure.length > 0 || found.length === 0) return this.take(draft, sure);
    this.waiting.push([draft, found]);
    return undefined;
  }

  /** A live record goes before a deleted one, and of deleted ones the newest. */
  private take(draft: ReadDraft, found: Row[]): Pair | undefined {
    const live = found.filter((record) => !isDeleted(record));
    const record = live[0] ?? found.toSorted((a, b) => b.id - a.id)[0];
    if (live.length > 1) {
      const detail = listSome(live.map(({ id }) => String(id)));
      const reason = 'Its key matches several records';
      this.parts.refuse(draft, { reason, detail, next: this.advice });
      return undefined;
    }
    const rival = record && this.taken.get(record.id);
    if (rival) {
      this.refuseTwins(rival, draft);
      return undefined;
    }
    if (record) this.taken.set(record.id, draft.state);
    this.liveTaken += live.length;
    return [draft, record];
  }

  private refuseTwins(first: RowState, draft: Draft): void {
    const { source, refuse } = this.parts;
    const twin = source.holdsRecords ? 'another row of the source' : `row ${first.number}`;
    const problem = { reason: `It has the same key as ${twin}`, next: this.advice };
    refuse(draft, problem);
    if (source.holdsRecords) refuse({ ...draft, state: first }, problem);
  }
}
