import { listSome, quote } from '../../base/text/quote.js';
import type { Row } from '../../ports/records-api.js';
import { MOST_NAMES_READ } from '../read/find-by-name.js';
import { valueIn, type Slot } from '../read/slots.js';
import type { ReadDraft } from './drafts.js';
import { inDraft, inRecord, isTranslated, looseKeys } from './keys.js';
import { hasText, inAnyCase } from './look-alikes.js';
import { RecordFinder } from './record-finder.js';
import type { Problem, SourceTable } from './source.js';
import { isDeleted, type TargetRecords } from './target-records.js';

/** Finds the records of a file's rows whose key was typed in another case, or lost its leading zeros. */
export class LookAlikeMatcher {
  private readonly key: Slot[];
  private finder: Promise<RecordFinder> | undefined;

  constructor(
    private readonly table: SourceTable,
    private readonly target: TargetRecords,
  ) {
    this.key = table.keys.flat();
  }

  /** For rows that no record matches exactly. */
  async find(drafts: ReadDraft[]): Promise<(draft: ReadDraft) => Row[]> {
    if (drafts.length === 0 || !this.key.some(hasText)) return () => [];
    const finder = await (this.finder ??= this.makeFinder());
    const find = await finder.find(drafts.map(inDraft), this.table.slots);
    return (draft) => find(inDraft(draft)).filter((record) => !isDeleted(record));
  }

  /** `7` may be a new code beside `007`, which only the caller knows. */
  doubtAbout(draft: ReadDraft, record: Row): Problem | undefined {
    const theirs = looseKeys(this.key, inAnyCase(inRecord(record)));
    if (looseKeys(this.key, inAnyCase(inDraft(draft))).some((key) => theirs.includes(key)))
      return undefined;
    const key = listSome(this.key.map((slot) => quote(valueIn(record, slot))));
    return {
      reason: "Its key differs from a record's in leading zeros, which a spreadsheet drops",
      detail: `record ${record.id} has ${key}`,
      next: 'mode=update takes it for that record. If it is a new one, import it without key_fields.',
      isConflict: true,
    };
  }

  /** The record keeps its own spelling, also once the row's other values have been settled. */
  adopt({ row, state, values }: ReadDraft, record: Row): void {
    const respell = (): void => {
      for (const slot of this.key.filter(hasText)) values.set(slot, valueIn(record, slot));
    };
    const { complete } = row;
    row.complete = async (found) => complete?.(found).finally(respell);
    respell();
    state.isLookAlike = true;
  }

  private async makeFinder(): Promise<RecordFinder> {
    const isSmall = (await this.target.countLive()) <= MOST_NAMES_READ.titles;
    const readsAll = isSmall || this.key.some(isTranslated);
    return new RecordFinder(this.target, this.table.keys, readsAll, true);
  }
}
