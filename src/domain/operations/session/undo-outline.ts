import type { Fate, Item, Outline } from '../../core/call/outline.js';
import type { Change } from '../../core/journal/change.js';
import type { Reversal } from '../../core/journal/reversal.js';
import { sidesOf } from '../../core/journal/revert-schema.js';

const itemsOf = (fate: Fate, groups: { entity: string; ids: number[] }[]): Item[] =>
  groups.flatMap(({ entity, ids }) => ids.map((id) => ({ entity, id, fate })));

export function undoOutline(changes: Change[], reversal: Reversal): Outline {
  const [restored, moved, removed] = [
    itemsOf('restore', reversal.restore),
    itemsOf('move', reversal.moves),
    itemsOf('delete', reversal.remove),
  ];
  const reverted = reversal.revert.map(({ entity, id, before, values }) => ({
    entity,
    id,
    before,
    after: values,
  }));
  const reshaped = reversal.reshape
    .map(sidesOf)
    .map(({ title, before, values }) => ({ title, before, after: values }));
  return {
    counts: {
      update: reverted.length + reshaped.length,
      restore: restored.length,
      move: moved.length,
      delete: removed.length,
    },
    items: [...reverted, ...reshaped, ...restored, ...removed, ...moved],
    details: {
      reverses: changes.map(({ operation, time }) => [operation, time]),
      conflicts: reversal.conflicts.map(
        ({ entity, id, field, reason }) =>
          `${[entity, `#${id}`, field].filter(Boolean).join(' ')}: ${reason}`,
      ),
    },
  };
}
