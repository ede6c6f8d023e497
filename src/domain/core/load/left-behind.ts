import { clip } from '../../base/text/quote.js';
import { inLanguage } from '../read/titles.js';
import type { Draft } from './drafts.js';
import type { ValueOf } from './keys.js';
import type { RowState, SourceTable } from './source.js';

const MOST_EXAMPLES = 5;
/** A tenant may word each refusal in its own way. */
const MOST_ENTRIES = 100;

/** With no `field`, whole rows. With no `rows`, a field or an entity that was not read. */
export type Left = {
  entity: string;
  field?: string | undefined;
  reason: string;
  rows?: number;
  examples?: string[];
};

/** A row's key in words. */
export function titleIn({ keys }: SourceTable, valueOf: ValueOf, language: string): string {
  const texts = keys
    .toReversed()
    .flat()
    .flatMap((slot) => inLanguage(valueOf(slot), language) ?? []);
  return clip(texts.join(', '), 60);
}

export const nameOf = ({ sourceId, title }: RowState): string =>
  title && title !== sourceId ? `${title} (id ${sourceId})` : `id ${sourceId}`;

/** What a load does not carry, with the rows that share a reason counted together. */
export class LeftBehind {
  private readonly entries = new Map<string, Left & { rows: number; examples: string[] }>();

  add(entity: string, field: string | undefined, why: string, example: string): void {
    const isListed =
      this.entries.size < MOST_ENTRIES || this.entries.has(`${entity} ${field} ${why}`);
    const reason = isListed ? why : 'other reasons';
    const key = `${entity} ${field} ${reason}`;
    const entry = this.entries.get(key) ?? { entity, field, reason, rows: 0, examples: [] };
    entry.rows += 1;
    if (entry.examples.length < MOST_EXAMPLES && !entry.examples.includes(example))
      entry.examples.push(example);
    this.entries.set(key, entry);
  }

  addLosses({ state, lost }: Draft, titleOf: () => string): void {
    for (const { field, reason, example } of lost)
      this.add(state.entity, field, reason, example ?? nameOf({ ...state, title: titleOf() }));
  }

  copy(): LeftBehind {
    const copy = new LeftBehind();
    for (const [key, entry] of this.entries) copy.entries.set(key, structuredClone(entry));
    return copy;
  }

  list(): Left[] {
    return [...this.entries.values()];
  }
}
