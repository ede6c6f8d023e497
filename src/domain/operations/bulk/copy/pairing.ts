import type { SourceId } from './source.js';
import { disagree, KeyIndex, type Key } from './keys.js';

/** In place of an id: the target has no such record. */
export const ABSENT = 0;

const REPEATED = 'another row of the source has the same key';
const AMBIGUOUS = 'its key fits several records';
const DISPUTED =
  'its key agrees with a record in one language and differs in another: give a code as the key in key_fields_json';

/** Pairs the rows of one entity in the source with those in the target. The target's come first. */
export class Pairing {
  /** By the source's id. A row that cannot be told from another is in `faults` instead. */
  readonly ids = new Map<SourceId, number>();
  readonly faults = new Map<SourceId, string>();
  private readonly index = new KeyIndex();
  private readonly firstWith = new Map<string, SourceId>();

  private readonly translations = new Map<number, string[]>();
  private readonly near = new Map<SourceId, { ids: number[]; byLanguage: string[] }>();

  addTarget(id: number, { whole, byLanguage }: Key): void {
    for (const key of [whole, ...byLanguage]) this.index.add(key, id);
    // With one language, a key that agrees in it has none left to differ in.
    if (byLanguage.length > 1) this.translations.set(id, byLanguage);
  }

  addSource(id: SourceId, key: Key): void {
    const found = this.index.get(key.whole);
    const first = this.firstWith.get(key.whole);
    if (first !== undefined) {
      this.refuse([first, id], REPEATED);
      return;
    }
    this.firstWith.set(key.whole, id);
    if (found.length > 1) {
      this.refuse([id], AMBIGUOUS);
      return;
    }

    this.ids.set(id, found[0] ?? ABSENT);
    const near = found.length > 0 ? [] : key.byLanguage.flatMap((one) => this.index.get(one));
    if (near.length > 0) this.near.set(id, { ids: [...new Set(near)], byLanguage: key.byLanguage });
  }

  refuse(ids: SourceId[], reason: string): void {
    for (const id of ids) {
      this.ids.delete(id);
      this.faults.set(id, reason);
    }
  }

  /** A text that agrees in every language that both have is the same record, unless another row has as good a claim. */
  settleTranslations(): void {
    if (this.near.size === 0) return;
    const taken = new Set(this.ids.values());
    const claimants = new Map<number, SourceId>();
    for (const [id, { ids, byLanguage }] of this.near) {
      const untaken = ids.filter((one) => !taken.has(one));
      if (untaken.length === 0 || this.faults.has(id)) continue;
      const [free, ...others] = untaken.filter(
        (one) => !disagree(byLanguage, this.translations.get(one) ?? []),
      );
      const rival = claimants.get(free ?? ABSENT);
      if (free === undefined) this.refuse([id], DISPUTED);
      else if (others.length > 0) this.refuse([id], AMBIGUOUS);
      else if (rival !== undefined) this.refuse([rival, id], REPEATED);
      else {
        claimants.set(free, id);
        this.ids.set(id, free);
      }
    }
  }
}
