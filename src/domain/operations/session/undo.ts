import * as z from 'zod';
import { invalidArgument, SuppaError } from '../../base/errors.js';
import { forPerson } from '../../base/notices.js';
import type { HistoryContext, ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Plan } from '../../core/call/plan.js';
import { titlesOf } from '../../core/change/readable-rows.js';
import {
  changeNamed,
  connectionOf,
  joined,
  journalOf,
  latestChanges,
  UNDO_CLAIM,
  type Change,
} from '../../core/journal/change.js';
import { withoutObstacles } from '../../core/journal/obstacles.js';
import { reversalOf } from '../../core/journal/reversal.js';
import { reversingSteps } from '../../core/journal/reversing-steps.js';
import type { Conflict } from '../../core/journal/revert-values.js';
import { isSchemaImage } from '../../core/journal/schema-images.js';

const MOST_SHOWN = 20;

type Undone = {
  change_id: string;
  change_ids?: string[];
  undone: boolean;
  restored: number;
  reverted: number;
  moved: number;
  deleted: number;
  conflicts?: Conflict[];
  conflict_count?: number;
  may_remain?: string[];
};

function assertReversible({ id, state, finalBecause, isOpen }: Change): void {
  if (isOpen)
    throw new SuppaError(
      'conflict',
      `Change ${id} is still being written.`,
      'Undo it once its call has ended.',
    );
  if (state === 'undone')
    throw new SuppaError(
      'conflict',
      `Change ${id} has been undone.`,
      'To redo it, undo that undo: list_changes has its change_id.',
    );
  if (finalBecause !== undefined) {
    throw new SuppaError(
      'conflict',
      `Change ${id} cannot be undone. ${finalBecause}`,
      'To undo an earlier change, give its change_id from list_changes.',
    );
  }
}

/** Old values go by their fields' names and rules, which a change to the schema alters. */
function assertJoinable(changes: Change[]): void {
  const reshaping = changes.find(({ writes }) => writes.some(isSchemaImage));
  if (reshaping && changes.length > 1)
    throw new SuppaError(
      'conflict',
      `Change ${reshaping.id} is to the schema, so it is undone only by itself.`,
      'Undo the changes one at a time, the latest first.',
    );
}

const countIn = (groups: { ids: number[] }[]): number =>
  groups.reduce((sum, { ids }) => sum + ids.length, 0);

function conflictReport(conflicts: Conflict[]): Pick<Undone, 'conflicts' | 'conflict_count'> {
  return conflicts.length === 0
    ? {}
    : { conflicts: conflicts.slice(0, MOST_SHOWN), conflict_count: conflicts.length };
}

const ELSEWHERE = forPerson(
  'risk',
  'This change was made elsewhere: in another window, or by a command or a script.',
  'Цю зміну зроблено деінде: в іншому вікні, командою або скриптом.',
);

const CONFLICTS_STAY = forPerson(
  'left_out',
  'What is listed under conflicts is left alone.',
  'Те, що зазначено в конфліктах, залишиться без змін.',
);

async function conflictLines(context: ReadContext, conflicts: Conflict[]): Promise<string[]> {
  const lines: string[] = [];
  for (const entity of new Set(conflicts.map((one) => one.entity))) {
    const own = conflicts.filter((one) => one.entity === entity);
    const titles = await titlesOf(
      context,
      entity,
      own.slice(0, MOST_SHOWN).map(({ id }) => id),
    );
    for (const { id, field, reason } of own)
      lines.push(
        `${[`${entity} #${id}`, titles.get(id), field].filter(Boolean).join(' · ')}: ${reason}`,
      );
  }
  return lines;
}

async function mark(context: HistoryContext, change: Change, isWhole: boolean): Promise<void> {
  const journal = journalOf(context);
  await journal.append(change.id, { event: 'marked', state: isWhole ? 'undone' : 'partly_undone' });
  for (const id of change.undoes?.split(',') ?? [])
    await journal.append(id, { event: 'marked', state: 'applied' });
}

export const undo = defineOperation({
  name: 'undo',
  summary:
    "Reverse a change to records, tasks, pages, forms or a field's settings. A field that someone has changed since is named and left alone.",
  toolset: 'session',
  effect: 'change',
  gate: 'confirm',
  needs: ['journal'],
  positional: ['change_id'],
  example: {},
  input: {
    change_id: z
      .string()
      .trim()
      .toLowerCase()
      .regex(/^[0-9a-f]{10}$/, 'must be an id from list_changes')
      .optional()
      .describe('From list_changes; your own latest by default'),
    last: z
      .int()
      .min(1)
      .max(20)
      .optional()
      .describe('Undo this many of the latest changes together'),
  },
  async plan({ change_id: id, last }, context): Promise<Plan<Undone>> {
    if (id !== undefined && last !== undefined)
      throw invalidArgument('change_id and last are both given.', 'Give one of them.');
    await context.claim(...UNDO_CLAIM);
    const changes: [Change, ...Change[]] =
      id === undefined ? await latestChanges(context, last ?? 1) : [await changeNamed(context, id)];
    if (changes.length < (last ?? 1))
      context.note(
        forPerson(
          'left_out',
          `Only ${changes.length} of the ${last ?? 1} changes are left to undo.`,
          `Скасувати можна лише ${changes.length} з ${last ?? 1} змін.`,
        ),
      );
    const change = joined(changes);
    const connection = await connectionOf(context);
    const isAnothers =
      id === undefined &&
      connection !== undefined &&
      changes.some((one) => one.connection !== connection);
    const several = last === undefined ? {} : { change_ids: changes.map((one) => one.id) };
    const { entity } = change.target;
    if (!(await context.isVisible(entity))) await context.schemas.of(entity);
    changes.forEach(assertReversible);
    assertJoinable(changes);
    if (entity === 'Pages' && change.target.id !== null)
      await context.claim(entity, [change.target.id]);
    const reversal = await withoutObstacles(context, await reversalOf(context, change));
    const doubts = reversal.doubts.map(({ text }) => text);
    return {
      target: changes.length > 1 ? { entity, id: null, title: null } : change.target,
      warnings: [
        ...(isAnothers ? [ELSEWHERE] : []),
        ...reversal.doubts,
        ...reversal.warnings,
        ...(reversal.conflicts.length > 0 ? [CONFLICTS_STAY] : []),
      ],
      explain: async () => ({
        summary: {
          undo: changes.map(({ operation, time }) => `${operation} at ${time}`).join('; '),
          change_id: change.id,
          ...several,
          ...conflictReport(reversal.conflicts),
        },
        details: {
          reverses: changes.map(({ operation, time }) => [operation, time]),
          conflicts: await conflictLines(context, reversal.conflicts),
        },
      }),
      undoes: { changeIds: changes.map((one) => one.id), areChosen: !isAnothers },
      resumable: true,
      async *steps() {
        const { reverted, conflicts: late } = yield* reversingSteps(context, reversal);
        const conflicts = [...reversal.conflicts, ...late];
        const isWhole = conflicts.length + doubts.length === 0;
        if (!context.isRehearsal) for (const one of changes) await mark(context, one, isWhole);
        if (!isWhole) context.markIncomplete();
        return {
          change_id: change.id,
          ...several,
          undone: isWhole,
          restored: countIn(reversal.restore),
          reverted,
          moved: countIn(reversal.moves),
          deleted: countIn(reversal.remove),
          ...conflictReport(conflicts),
          ...(doubts.length > 0 && { may_remain: doubts.slice(0, MOST_SHOWN) }),
        };
      },
    };
  },
});
