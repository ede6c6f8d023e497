import { isBlank, type Json } from '../../../base/json.js';
import { isSameValue } from '../../../core/write/same-value.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { shortened, type Sides } from '../compare/shown-values.js';

type Values = Map<string, Json>;

/** What happened to a record, or to one of its fields. A change that only two readings show has no `change_id`, and no author. */
export type HistoryEntry = Partial<Sides> & {
  change: 'first seen' | 'created' | 'changed' | 'deleted' | 'restored' | 'erased';
  /** When it was seen so, or when this product did it. */
  time: string;
  /** It happened at some time after this. */
  not_before?: string | undefined;
  /** A backup's id, `now`, or `journal`. */
  source: string;
  operation?: string;
  change_id?: string;
  field?: string;
};

/** The record in a backup or now, or what one of this product's changes did to it. */
export type Sighting = Pick<HistoryEntry, 'time' | 'source' | 'operation' | 'change_id'> & {
  /** Nothing, if the sighting does not tell. */
  isThere: boolean | 'erased' | undefined;
  values: Values;
  /** For a change of ours: what it found. */
  found?: { isThere: boolean | undefined; values: Values };
};

/** Lays sightings end to end, and tells what lies between them. */
export class Timeline {
  readonly entries: HistoryEntry[] = [];
  private readonly values: Values = new Map();
  private isThere: Sighting['isThere'];
  /** By field, and under '' for the record itself, when it was last known. */
  private readonly knownAt = new Map<string, string>();

  constructor(private readonly fields: Map<string, FieldSchema>) {}

  /** The oldest first. */
  add({ found, ...sighting }: Sighting): void {
    const { time, source } = sighting;
    // What a change of ours found is news only where something was known before.
    if (found && this.isThere === undefined) this.assume(found);
    else if (found) this.move({ time, source, ...found }, false);
    this.move(sighting, found !== undefined);
  }

  private assume({ isThere, values }: NonNullable<Sighting['found']>): void {
    this.isThere = isThere;
    for (const [name, value] of values) this.values.set(name, value);
  }

  private move({ isThere, values, time, ...origin }: Sighting, isOurs: boolean): void {
    const entry = (
      change: HistoryEntry['change'],
      field = '',
      sides?: Partial<Sides>,
    ): HistoryEntry => ({
      time,
      not_before: isOurs ? undefined : this.knownAt.get(field),
      change,
      ...(sides && { field, ...sides }),
      ...origin,
    });
    const change = this.changeTo(isThere, isOurs);
    const fields = [...values].flatMap(([name, after]) => {
      if (change === 'first seen')
        return isBlank(after)
          ? []
          : entry(change, name, { after: shortened({ before: null, after }).after });
      const before = this.values.get(name) ?? null;
      return this.differs(name, after, isOurs)
        ? entry('changed', name, shortened({ before, after }))
        : [];
    });
    // The whole list is read backwards.
    this.entries.push(...fields.reverse(), ...(change ? [entry(change)] : []));
    for (const [name, value] of values) this.values.set(name, value);
    for (const name of [...values.keys(), ...(isThere === undefined ? [] : [''])])
      this.knownAt.set(name, time);
    this.isThere = isThere ?? this.isThere;
  }

  private differs(name: string, value: Json, isOurs: boolean): boolean {
    const field = this.fields.get(name);
    if (!field || !this.values.has(name)) return isOurs;
    return !isSameValue(field, this.values.get(name), value);
  }

  private changeTo(
    isThere: Sighting['isThere'],
    isOurs: boolean,
  ): HistoryEntry['change'] | undefined {
    const was = this.isThere;
    if (isThere === undefined || isThere === was) return undefined;
    if (isThere === 'erased') return was === undefined ? undefined : 'erased';
    if (was === undefined || was === 'erased') return isOurs ? 'created' : 'first seen';
    return isThere ? 'restored' : 'deleted';
  }
}
