import { commonPairs } from '../../../base/align.js';
import { textAt, type JsonObject } from '../../../base/json.js';
import { forPerson, type Remark } from '../../../base/notices.js';
import { listSome } from '../../../base/text/quote.js';
import { jsonObject } from '../../../core/call/argument-types.js';
import type { PlanContext } from '../../../core/call/call-context.js';
import type { Plan, Steps, Target } from '../../../core/call/plan.js';
import { movesBetween } from '../../../core/write/moves-between.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import { insertDrafts, moveStep, removeSteps, reparent } from '../block-steps.js';
import { blockLabel } from '../block-text.js';
import {
  storedProperties,
  strayWarnings,
  withDescendants,
  type Block,
  type Draft,
} from '../blocks.js';
import { lostMarkup, named, type Phrase } from '../lost-markup.js';
import type { PageDraft } from '../markdown-argument.js';
import { pageTarget, positionsOf, readBlocks, type Position } from '../page-content.js';
import { isBlank } from './blocks-to-markdown.js';
import { editOf } from './edit-block.js';
import { matchBlocks } from './match-blocks.js';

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

/** What a block has beside its text, which Markdown could not bring back. */
function extrasOf(block: Block): Phrase[] {
  const colour = textAt(block.format, 'block_color') ?? '';
  return [
    // Version 2.0.0 wrote "default" for a block with no colour.
    ...(colour === '' || colour === 'default'
      ? []
      : [{ en: `its colour ${colour}`, uk: `колір ${colour}` }]),
    ...block.attachments.map(({ fileName }) => ({
      en: `the file ${fileName}`,
      uk: `файл ${fileName}`,
    })),
    ...lostMarkup(block, {}),
  ];
}

function lossWarnings(edits: Edit[], removed: Block[]): Remark[] {
  type Loss = { block: Block; lost: Phrase[] };
  const listed = (losses: Loss[], language: keyof Phrase, lead = ''): string =>
    listSome(
      losses.map(
        ({ block, lost }) =>
          blockLabel(block) + (lost.length > 0 ? ` (${lead}${named(lost, language)})` : ''),
      ),
      50,
    );
  const going = removed
    .map((block) => ({ block, lost: extrasOf(block) }))
    .sort((a, b) => Math.sign(b.lost.length) - Math.sign(a.lost.length));
  const losing = edits
    .map(({ block, values }) => ({
      block,
      lost: lostMarkup(block, jsonObject.parse(values.properties)),
    }))
    .filter(({ lost }) => lost.length > 0);
  const removal = forPerson(
    'loss',
    `Removed, ${going.length} in all: ${listed(going, 'en', 'with ')}.`,
    `Видаляється блоків: ${going.length}. ${listed(going, 'uk', 'містить ')}.`,
  );
  const loss = forPerson(
    'loss',
    `Edited blocks that lose something: ${listed(losing, 'en')}.`,
    `Змінені блоки, які дещо втратять: ${listed(losing, 'uk')}.`,
  );
  return [...(going.length > 0 ? [removal] : []), ...(losing.length > 0 ? [loss] : [])];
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

  /** New content first and removals last, so that stopping anywhere loses nothing. */
  async *steps(context: PlanContext): Steps<void> {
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

  private async *arrange(context: PlanContext, ids: Map<Draft, number>): Steps<void> {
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
    const positions = context.isRehearsal
      ? [...this.positions.values()]
      : positionsOf(await readBlocks(context, this.pageId));
    const now = new Map(positions.map(({ parent, siblings }) => [parent, siblings]));
    for (const { parent, wanted } of levels) {
      // A rehearsal takes such a block to land at the end.
      const siblings = [...new Set([...(now.get(parent) ?? []), ...wanted])];
      for (const move of movesBetween(siblings, wanted))
        yield moveStep(this.pageId, move.ids, move.place);
    }
  }
}

export async function planReplace(
  context: PlanContext,
  pageId: number,
  page: PageDraft,
): Promise<Plan<Written>> {
  const target = await pageTarget(context, pageId);
  return planReplacement(context, target, await readBlocks(context, pageId), page);
}

/** For a page that is claimed and read already. */
export function planReplacement(
  context: PlanContext,
  target: Target & { id: number },
  blocks: Block[],
  { drafts, warnings }: PageDraft,
): Plan<Written> {
  const pageId = target.id;
  const replacement = new Replacement(pageId, blocks, drafts);
  const { added, edits, removed, counts } = replacement;
  return {
    target,
    resumable: true,
    warnings: [...lossWarnings(edits, removed), ...warnings, ...strayWarnings(added)],
    async *steps() {
      yield* replacement.steps(context);
      return { id: pageId, ...counts };
    },
  };
}
