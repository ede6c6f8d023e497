import { idRanges } from '../../base/text/quote.js';
import type { Projection } from '../../platform/projection.js';
import type { CallContext } from '../call/call-context.js';
import { rowsById } from '../read/read-rows.js';
import type { Applied, Change } from './change.js';
import { strandedWarnings, type Rows } from './hierarchy.js';
import { mergedMoves, type Moves } from './revert-order.js';
import { reshapingWarnings, revertSchema, type Reshaping } from './revert-schema.js';
import { revertValues, type Conflict, type Reversion } from './revert-values.js';
import { isSchemaImage } from './schema-images.js';

/** What it takes, as the tenant stands now, to reverse a change. */
export interface Reversal {
  restore: Rows[];
  revert: Reversion[];
  moves: Moves[];
  reshape: Reshaping[];
  remove: Rows[];
  conflicts: Conflict[];
  /** Why something of the change may remain, beside the conflicts. */
  doubts: string[];
  warnings: string[];
}

const STAMPS: Projection = { createdAt: true, updatedAt: true };

/** Whether each row was there before the change, for the rows that it made, deleted or restored. */
function existence(writes: Applied[]): Map<number, boolean> {
  const existed = new Map<number, boolean>();
  for (const write of writes.toReversed()) {
    const ids = write.kind === 'remove' || write.kind === 'restore' ? write.ids : write.created;
    if (write.kind !== 'move') for (const id of ids) existed.set(id, write.kind === 'remove');
  }
  return existed;
}

async function reverseIn(
  context: CallContext,
  entity: string,
  writes: Applied[],
): Promise<Omit<Reversal, 'moves' | 'doubts'>> {
  const existed = existence(writes);
  const live = await rowsById(context, entity, [...existed.keys()], { defaults: STAMPS });
  const ids = [...existed.keys()].sort((a, b) => a - b);
  const restore = ids.filter((id) => existed.get(id) && !live.has(id));
  const remove = ids.filter((id) => !existed.get(id) && live.has(id));
  const made = new Set(writes.flatMap(({ created }) => created));
  const updates = writes.filter((write) => write.kind === 'update');
  const values = await revertValues(
    context,
    entity,
    updates.filter(({ id }) => !made.has(id)),
    restore,
  );
  const settings = await revertSchema(context, writes.find(isSchemaImage));
  const edited = remove.filter(
    (id) => made.has(id) && live.get(id)?.createdAt !== live.get(id)?.updatedAt,
  );
  return {
    restore: restore.length > 0 ? [{ entity, ids: restore }] : [],
    revert: values.reversions,
    remove: remove.length > 0 ? [{ entity, ids: remove }] : [],
    reshape: settings.reshape,
    conflicts: [...values.conflicts, ...settings.conflicts],
    warnings:
      edited.length > 0
        ? [
            `${entity} ${idRanges(edited)} was written to after it was made. It is soft-deleted as it stands.`,
          ]
        : [],
  };
}

function gapIn(write: Applied): string[] {
  if (write.kind === 'gap') return [write.reason];
  if (write.isSure) return [];
  if (write.kind === 'create')
    return [
      `The tenant never answered a request that makes ${write.entity} rows. If it made any, they stay.`,
    ];
  const what = 'id' in write ? write.id : 'ids' in write ? idRanges(write.ids) : '(its schema)';
  return [
    `The tenant never answered a write to ${write.entity} ${what}, and may still carry it out.`,
  ];
}

function doubtsAbout({ writes, isPartial, isDoubtful }: Change): string[] {
  const doubts = [...new Set(writes.flatMap(gapIn))];
  if (isDoubtful && doubts.length === 0)
    doubts.push('The tenant never answered one of its writes.');
  if (isPartial)
    doubts.push(
      'Its journal is damaged or was cut short, so some of its writes may be missing there. They stay.',
    );
  return doubts;
}

export async function reversalOf(context: CallContext, change: Change): Promise<Reversal> {
  const { writes } = change;
  // The last to be written goes first, so that a page's blocks go before the page.
  const entities = [...new Set(writes.map(({ entity }) => entity))].reverse();
  const parts = await Promise.all(
    entities.map((entity) =>
      reverseIn(
        context,
        entity,
        writes.filter((write) => write.entity === entity),
      ),
    ),
  );
  const revert = parts.flatMap((part) => part.revert);
  const remove = parts.flatMap((part) => part.remove);
  return {
    restore: parts.flatMap(({ restore }) => restore),
    revert,
    moves: mergedMoves(writes.filter((write) => write.kind === 'move')),
    reshape: parts.flatMap(({ reshape }) => reshape),
    remove,
    conflicts: parts.flatMap(({ conflicts }) => conflicts),
    doubts: doubtsAbout(change),
    warnings: [
      ...parts.flatMap(({ warnings, reshape }) => [
        ...warnings,
        ...reshape.flatMap(reshapingWarnings),
      ]),
      ...(await strandedWarnings(context, remove, revert)),
    ],
  };
}
