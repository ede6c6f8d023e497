import { forPerson, type Remark } from '../../base/notices.js';
import { listSome } from '../../base/text/quote.js';
import { blockLabel } from './block-text.js';
import type { Block, Draft } from './blocks.js';

const countAfter = (count: number, { type }: Block | Draft): number =>
  type === 'numberedList' ? count + 1 : 0;

function changedNumbers(drafts: Draft[], before: Block[] = []): string[] {
  let shown = before.reduce(countAfter, 0);
  return drafts.flatMap((draft) => {
    shown = countAfter(shown, draft);
    const inside = changedNumbers(draft.children);
    if (draft.number === undefined || draft.number === shown) return inside;
    const change = shown === 0 ? 'is left out' : `becomes ${shown}`;
    return [`${draft.number} ${change} (${blockLabel(draft)})`, ...inside];
  });
}

/** For drafts whose typed numbers the page will not show, when they follow the blocks `before`. */
export function numberWarnings(drafts: Draft[], before: Block[]): Remark[] {
  const changed = changedNumbers(drafts, before);
  if (changed.length === 0) return [];
  return [
    forPerson(
      'loss',
      `A page counts each run of numbered items from 1: ${listSome(changed)}. Indent what stands between two items to keep the count, or write 2\\. to keep a number as text.`,
      `Сторінка нумерує кожен список з 1: ${listSome(changed)}. Щоб зберегти нумерацію, зробіть відступ для тексту між пунктами.`,
    ),
  ];
}
