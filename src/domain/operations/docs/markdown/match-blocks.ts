import { commonPairs, gapsAround } from '../../../base/align.js';
import { fold, wordsOf } from '../../../base/text/names.js';
import { plainTextOf } from '../block-text.js';
import { TEXT_TYPES, textDraft, withDescendants, type Block, type Draft } from '../blocks.js';
import { cellsOf, tableOf } from '../tables.js';
import { blocksToMarkdown, isBlank } from './blocks-to-markdown.js';
import { markdownToBlocks } from './markdown-to-blocks.js';

/** How far from its old place an edited block is looked for. */
const REACH = 30;
const ALIKE = 0.3;

/** A stored block, and what its Markdown reads back as. */
export interface Seen {
  block: Block;
  view: Draft;
}

export function viewOf(block: Block): Draft {
  // A block with no text is shown only for the sake of what it holds, so it needs a stand-in here.
  const bare = { ...block, children: [] };
  const attachments = isBlank(bare) ? [{ id: 0, fileName: '' }] : block.attachments;
  const [view = textDraft(block.type, '')] = markdownToBlocks(
    blocksToMarkdown([{ ...bare, attachments }]),
  );
  return view;
}

/** Equal for two drafts that say the same, whatever their children. */
export function contentKey(draft: Draft): string {
  const table = tableOf(draft);
  const content = table ? [table.headerRow, cellsOf(table)] : draft.properties;
  return JSON.stringify([draft.type, content]).replaceAll('&nbsp;', ' ');
}

const matchKey = (draft: Draft): string =>
  draft.standsFor === undefined ? contentKey(draft) : `block ${draft.standsFor}`;

function likeness(first: Draft, second: Draft): number {
  const words = (draft: Draft): Set<string> => new Set(wordsOf(fold(plainTextOf(draft))));
  const [a, b] = [words(first), words(second)];
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size || 1);
}

function canBecome(view: Draft, draft: Draft): boolean {
  if (view.standsFor !== undefined || draft.standsFor !== undefined) return false;
  return view.type === draft.type || [view, draft].every(({ type }) => TEXT_TYPES.includes(type));
}

function grouped<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.get(key)?.push(item) === undefined) groups.set(key, [item]);
  }
  return groups;
}

/** Finds the stored block that each draft is, or is an edit of, so that it keeps its id. */
class Matcher {
  readonly matches = new Map<Draft, Seen>();
  private readonly taken = new Set<Seen>();
  private readonly seen: Map<Block, Seen>;

  constructor(blocks: Block[], drafts: Draft[]) {
    const visible = withDescendants(blocks).filter((block) => !isBlank(block));
    this.seen = new Map(visible.map((block) => [block, { block, view: viewOf(block) }]));
    this.pairUnique(withDescendants(drafts));
    this.pairLevel(blocks, drafts);
  }

  private pair(draft: Draft | undefined, old: Seen | undefined): void {
    if (!draft || !old || this.matches.has(draft) || this.taken.has(old)) return;
    this.matches.set(draft, old);
    this.taken.add(old);
  }

  /** What occurs once on each side is the same block, however far it moved. */
  private pairUnique(drafts: Draft[]): void {
    const olds = grouped([...this.seen.values()], ({ view }) => matchKey(view));
    for (const [key, [draft, ...twins]] of grouped(drafts, matchKey)) {
      const [old, ...others] = olds.get(key) ?? [];
      if (twins.length + others.length === 0) this.pair(draft, old);
    }
  }

  private pairLevel(blocks: Block[], drafts: Draft[]): void {
    const olds = blocks.flatMap((block) => this.seen.get(block) ?? []);
    const pairs = commonPairs(
      olds.map(({ view }) => matchKey(view)),
      drafts.map(matchKey),
    );
    for (const [i, j] of pairs) this.pair(drafts[j], olds[i]);

    const moved = grouped(
      olds.filter((old) => !this.taken.has(old)),
      ({ view }) => matchKey(view),
    );
    for (const draft of drafts)
      if (!this.matches.has(draft)) this.pair(draft, moved.get(matchKey(draft))?.shift());

    for (const [from, to] of gapsAround(pairs, olds.length, drafts.length)) {
      this.pairEdits(
        from.flatMap((i) => olds[i] ?? []),
        to.flatMap((j) => drafts[j] ?? []),
      );
    }
    for (const draft of drafts)
      this.pairLevel(this.matches.get(draft)?.block.children ?? [], draft.children);
  }

  /** Within one changed stretch: first by shared words, then by type and place. */
  private pairEdits(olds: Seen[], drafts: Draft[]): void {
    const candidates = (draft: Draft, at: number): Seen[] =>
      this.matches.has(draft)
        ? []
        : olds
            .slice(Math.max(0, at - REACH), at + REACH)
            .filter((old) => !this.taken.has(old) && canBecome(old.view, draft));
    const scored = drafts.flatMap((draft, at) =>
      candidates(draft, at).map((old) => ({ draft, old, score: likeness(old.view, draft) })),
    );
    for (const { draft, old, score } of scored.sort((a, b) => b.score - a.score))
      if (score >= ALIKE) this.pair(draft, old);
    drafts.forEach((draft, at) =>
      this.pair(
        draft,
        candidates(draft, at).find(({ view }) => view.type === draft.type),
      ),
    );
  }
}

export function matchBlocks(blocks: Block[], drafts: Draft[]): Map<Draft, Seen> {
  return new Matcher(blocks, drafts).matches;
}
