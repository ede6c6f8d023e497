import { commonPairs } from '../../../base/align.js';
import { textAt, type JsonObject } from '../../../base/json.js';
import { clip, listSome } from '../../../base/text/quote.js';
import { jsonObject } from '../../../core/call/argument-types.js';
import type { CallContext } from '../../../core/call/call-context.js';
import type { Outline } from '../../../core/call/outline.js';
import type { Plan, Steps, Target } from '../../../core/call/plan.js';
import { movesBetween } from '../../../core/write/moves-between.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import { insertDrafts, moveStep, removeSteps, reparent } from '../block-steps.js';
import { blockLabel, plainTextOf } from '../block-text.js';
import {
  storedProperties,
  strayWarnings,
  withDescendants,
  type Block,
  type Draft,
} from '../blocks.js';
import { lostMarkup } from '../lost-markup.js';
import type { PageDraft } from '../markdown-argument.js';
import { pageTarget, positionsOf, readBlocks, type Position } from '../page-content.js';
import { blockText } from './block-text.js';
import { isBlank } from './blocks-to-markdown.js';
import { editOf } from './edit-block.js';
import { matchBlocks } from './match-blocks.js';

/** How many blocks a preview spells out. Its counts cover the rest. */
const SHOWN = 20;

interface Edit {
  block: Block;
  draft: Draft;
  values: JsonObject;
}

export type Written = {
  id: number;
  added: number;
  changed: number;
  moved: number;
  removed: number;
};

function withExtras(block: Block): string {
  const colour = textAt(block.format, 'block_color') ?? '';
  const extras = [
    // Version 2.0.0 wrote "default" for a block with no colour.
    ...(colour === '' || colour === 'default' ? [] : [`its colour ${colour}`]),
    ...block.attachments.map(({ fileName }) => `the file ${fileName}`),
    ...lostMarkup(block, {}),
  ];
  return `${block.id} ${blockLabel(block)}${extras.length > 0 ? ` (with ${extras.join(', ')})` : ''}`;
}

function lossWarnings(edits: Edit[], removed: Block[]): string[] {
  const losses = edits.flatMap(({ block, values }) => {
    const lost = lostMarkup(block, jsonObject.parse(values.properties));
    return lost.length > 0 ? [`${block.id} ${blockLabel(block)} (${lost.join(', ')})`] : [];
  });
  // What Markdown could not bring back is named first.
  const labels = removed
    .map(withExtras)
    .sort((a, b) => Number(b.endsWith(')')) - Number(a.endsWith(')')));
  return [
    ...(removed.length > 0 ? [`Removed, ${removed.length} in all: ${listSome(labels, 50)}.`] : []),
    ...(losses.length > 0 ? [`Edited blocks that lose something: ${listSome(losses, 50)}.`] : []),
  ];
}

/** Each list of siblings, with the draft that holds it. */
const levelsOf = (drafts: Draft[]): { holder: Draft | undefined; members: Draft[] }[] => [
  { holder: undefined, members: drafts },
  ...withDescendants(drafts).map((holder) => ({ holder, members: holder.children })),
];

/** The difference between a page and the drafts that replace it. */
class Replacement {
  readonly ids: Map<Draft, number>;
  readonly added: Draft[];
  readonly edits: Edit[];
  readonly removed: Block[];
  private readonly positions: Map<number, Position>;

  constructor(
    private readonly pageId: number,
    blocks: Block[],
    private readonly drafts: Draft[],
  ) {
    const matches = matchBlocks(blocks, drafts);
    this.ids = new Map([...matches].map(([draft, { block }]) => [draft, block.id]));
    this.positions = new Map(positionsOf(blocks).map((position) => [position.block.id, position]));
    this.added = withDescendants(drafts).filter((draft) => !matches.has(draft));
    this.edits = [...matches].flatMap(([draft, seen]) => {
      const values = editOf(seen, draft);
      return values ? [{ block: seen.block, draft, values }] : [];
    });
    const kept = new Set(this.ids.values());
    const stays = ({ block, parent }: Position): boolean =>
      kept.has(block.id) || (isBlank(block) && (parent === null || kept.has(parent)));
    this.removed = [...this.positions.values()]
      .filter((position) => !stays(position))
      .map(({ block }) => block);
  }

  get counts(): Omit<Written, 'id'> {
    const moved = levelsOf(this.drafts).reduce((sum, { holder, members }) => {
      const wanted = members.flatMap((draft) => this.ids.get(draft) ?? []);
      const parent = holder ? this.ids.get(holder) : null;
      const at = wanted
        .map((id) => this.positions.get(id))
        .find((position) => position?.parent === parent);
      return sum + wanted.length - commonPairs(at?.siblings ?? [], wanted).length;
    }, 0);
    return {
      added: this.added.length,
      changed: this.edits.length,
      moved,
      removed: this.removed.length,
    };
  }

  outline(): Outline {
    const { added, changed, moved, removed } = this.counts;
    const edited = this.edits.map(({ block, draft }) => ({
      before: { text: blockText(block) },
      after: { text: blockText(draft) },
      isVerbatim: true,
    }));
    return {
      counts: { create: added, update: changed, move: moved, delete: removed },
      counted: 'blocks',
      items: edited,
      details: { new_text: this.added.map(blockText).join('\n') },
    };
  }

  /** New content first and removals last, so that stopping anywhere loses nothing. */
  async *steps(context: CallContext): Steps<void> {
    const ids = yield* insertDrafts(this.pageId, this.drafts, null, this.ids);
    for (const { block, values } of this.edits) {
      const before = {
        ...('type' in values && { type: block.type }),
        properties: storedProperties(block),
      };
      yield { kind: 'update', entity: BLOCKS, id: block.id, values, before };
    }
    if (this.added.length + this.counts.moved > 0) yield* this.arrange(context, ids);
    yield* removeSteps(this.removed, this.pageId);
  }

  private async *arrange(context: CallContext, ids: Map<Draft, number>): Steps<void> {
    const levels = levelsOf(this.drafts).map(({ holder, members }) => ({
      parent: holder ? (ids.get(holder) ?? null) : null,
      wanted: members.flatMap((draft) => ids.get(draft) ?? []),
    }));
    for (const { parent, wanted } of levels) {
      for (const id of wanted) {
        const from = this.positions.get(id)?.parent;
        if (from !== undefined && from !== parent) yield reparent(id, from, parent);
      }
    }
    // Where a new or a re-parented block lands is the tenant's choice, so the page is read again.
    const now = new Map(
      positionsOf(await readBlocks(context, this.pageId)).map(({ parent, siblings }) => [
        parent,
        siblings,
      ]),
    );
    for (const { parent, wanted } of levels) {
      const siblings = now.get(parent) ?? [];
      for (const move of movesBetween(siblings, wanted))
        yield moveStep(this.pageId, move.ids, move.place);
    }
  }
}

export async function planReplace(
  context: CallContext,
  pageId: number,
  page: PageDraft,
): Promise<Plan<Written>> {
  const target = await pageTarget(context, pageId);
  return planReplacement(context, target, await readBlocks(context, pageId), page);
}

/** For a page that is claimed and read already. */
export function planReplacement(
  context: CallContext,
  target: Target & { id: number },
  blocks: Block[],
  { drafts, warnings }: PageDraft,
): Omit<Plan<Written>, 'proposed' | 'current'> & { proposed: JsonObject; current: JsonObject } {
  const pageId = target.id;
  const replacement = new Replacement(pageId, blocks, drafts);
  const { added, edits, removed, counts } = replacement;
  const text = (block: Block | Draft): string => clip(plainTextOf(block), 300);
  const shown = edits.slice(0, SHOWN);
  return {
    target,
    proposed: {
      ...counts,
      new_blocks: added.slice(0, SHOWN).map(blockLabel),
      edits: shown.map(({ block, draft }) => ({ id: block.id, text: text(draft) })),
    },
    current: {
      blocks: withDescendants(blocks).length,
      edits: shown.map(({ block }) => ({ id: block.id, text: text(block) })),
    },
    outline: () => replacement.outline(),
    basis: blocks,
    resumable: true,
    deletes: removed.length > 0,
    warnings: [...lossWarnings(edits, removed), ...warnings, ...strayWarnings(added)],
    async *steps() {
      yield* replacement.steps(context);
      return { id: pageId, ...counts };
    },
  };
}
