import { forAgent } from '../../../base/notices.js';
import { idRanges } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import type { Stored } from './model.js';

/** A model knows its parts by name, so of several that are known alike it holds the oldest. */
export function oldestOfEach<One extends Stored<unknown>>(
  context: ReadContext,
  what: string,
  all: One[],
): One[] {
  const oldest = new Map<string, One>();
  for (const one of all.toSorted((a, b) => a.id - b.id))
    if (!oldest.has(one.key)) oldest.set(one.key, one);
  const twins = all.filter((one) => oldest.get(one.key) !== one).map(({ id }) => id);
  if (twins.length > 0)
    context.note(
      forAgent(
        'left_out',
        `${what} ${idRanges(twins)} are left out: each is named like an older one.`,
      ),
    );
  return [...oldest.values()];
}
