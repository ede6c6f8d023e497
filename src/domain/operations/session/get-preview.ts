import { SuppaError } from '../../base/errors.js';
import { objectsIn, valueAt, type JsonObject } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { paging, shortText } from '../../core/call/argument-types.js';
import type { CallContext, HistoryContext, ReadContext } from '../../core/call/call-context.js';
import { isPlaceholder, type ChangedRow } from '../../core/call/changed-row.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { PreviewState } from '../../core/call/preview.js';
import { countsOf, totalOf } from '../../core/change/change-set.js';
import { rowJson } from '../../core/change/proposal.js';
import { readableRows } from '../../core/change/readable-rows.js';
import { slotsIn } from '../../core/change/value-checks.js';
import { findChange } from '../../core/journal/change.js';
import { HiddenFields } from '../../core/policy/hidden-fields.js';
import type { Entry } from '../../core/previews/kept-formats.js';
import { Ledger } from '../../core/previews/ledger.js';
import { hasExpired, stampOf } from '../../core/previews/preview-id.js';
import { rowsById } from '../../core/read/read-rows.js';
import { slotProjection } from '../../core/read/slots.js';
import { moreRows, rowsFitting } from '../../core/trimming/fit-answer.js';
import { isSameValue } from '../../core/write/same-value.js';

const ROWS_IN_A_PAGE = 100;

type Standing = {
  state: PreviewState;
  change_id?: string | undefined;
  applied_at?: string | undefined;
  can_undo?: boolean | undefined;
  running?: true;
  /** Only a part of it was applied, or undone. */
  partly?: true;
};

/** Whether a record no longer holds the values that the preview showed as its current ones. */
async function isOutdated(context: ReadContext, rows: ChangedRow[]): Promise<boolean> {
  const read = rows.filter(({ id, before }) => id !== undefined && before && !isPlaceholder(id));
  for (const entity of new Set(read.map((row) => row.entity))) {
    const own = read.filter((row) => row.entity === entity);
    const slots = await slotsIn(
      context,
      entity,
      own.map(({ before }) => before),
    );
    const open = slots.filter(({ field }) => !field.isEncrypted);
    const query = { defaults: await slotProjection(context, open), includeDeletedRelations: true };
    const now = await rowsById(
      context,
      entity,
      own.flatMap(({ id }) => id ?? []),
      query,
    );
    const differs = ({ id = 0, before }: ChangedRow): boolean =>
      open.some(({ field, path }) => {
        const old = valueAt(before, ...path);
        return old !== undefined && !isSameValue(field, old, valueAt(now.get(id), ...path));
      });
    if (own.some((row) => !now.has(row.id ?? 0) || differs(row))) return true;
  }
  return false;
}

async function standingOf(
  context: HistoryContext,
  entry: Entry,
  rows: ChangedRow[],
): Promise<Standing> {
  if (entry.state === 'replaced') return { state: 'expired' };
  if (entry.state === 'open') {
    const isOld = hasExpired(entry, context.calendar.now) || (await isOutdated(context, rows));
    return { state: isOld ? 'expired' : 'open' };
  }
  const change = await findChange(context, entry.changeId);
  const isUndone = change !== undefined && change.state !== 'applied';
  const isPartial = isUndone
    ? change.state === 'partly_undone'
    : entry.state !== 'applied' || entry.isPartial;
  return {
    state: isUndone ? 'undone' : 'applied',
    change_id: entry.changeId,
    applied_at: entry.endedAt === undefined ? undefined : new Date(entry.endedAt).toISOString(),
    can_undo: change !== undefined && !isUndone && !change.isOpen && !change.finalBecause,
    ...(change?.isOpen ? { running: true } : isPartial && { partly: true }),
  };
}

/** The preview may have been made under another policy. */
async function withoutHidden({ policy, schemas }: CallContext, row: ChangedRow): Promise<void> {
  const hidden = new HiddenFields(policy.deniedFields, schemas);
  await hidden.strip(row.entity, objectsIn([row.before ?? null, row.after ?? null]));
  if (hidden.areIn(row.entity) && !row.isSchema) row.title = undefined;
}

function noteRest(context: ReadContext, end: number, listed: number, unlisted: number): void {
  if (end < listed) context.note(moreRows(end));
  else if (unlisted > 0)
    context.note(
      forPerson(
        'left_out',
        `A preview keeps only its first rows, so ${unlisted} more are counted and not listed.`,
        `Перегляд зберігає лише перші рядки, тож іще ${unlisted} пораховано, але не показано.`,
      ),
    );
}

export const getPreview = defineOperation({
  name: 'get_preview',
  summary:
    'Tell whether a preview is open, applied, undone or expired, and list every row that it changes.',
  toolset: 'session',
  effect: 'local',
  needs: ['journal'],
  keywords: 'show all rows dry run state status перегляд усі рядки стан',
  example: { preview_id: 'mjv3k2w0-5c1e9a41da59c4e8d11f8a' },
  input: { preview_id: shortText, offset: paging().offset },
  async run({ preview_id: id, offset }, context): Promise<Standing & JsonObject> {
    if (!stampOf(id))
      throw new SuppaError(
        'not_found',
        `${quote(id)} is no preview's id.`,
        'A preview has its preview_id.',
      );
    const ledger = await Ledger.of(context);
    const entry = (await ledger.entries()).find((one) => one.id === id);
    if (!entry) return { preview_id: id, state: 'expired' };
    const { operation, entity, time, endedAt = time } = entry;
    const isKept = entry.chars > 0 && !hasExpired({ time: endedAt }, context.calendar.now);
    const { rows = [], unlisted = {} } = (isKept ? await ledger.read('rows', id) : undefined) ?? {};
    // The entity lists may have changed since, or differ between two programs.
    for (const name of new Set(rows.map((row) => row.entity)))
      if (!(await context.isVisible(name))) await context.schemas.of(name);
    for (const row of context.hidesEntities ? rows : []) await withoutHidden(context, row);
    const asked = rows.slice(offset, context.limits.all ? undefined : offset + ROWS_IN_A_PAGE);
    const page = rowsFitting(await readableRows(context, asked, rows), {}, context.limits.maxChars);
    const counts = countsOf(rows, unlisted);
    noteRest(context, offset + page.length, rows.length, totalOf(unlisted));
    const standing = await standingOf(context, entry, rows);
    if (context.present && page.length > 0) {
      const { present } = await import('../../core/presentation/present.js');
      const target = { entity, id: null, title: null };
      const shown = {
        target,
        state: standing.state,
        counts,
        rows: page,
        warnings: [],
        undo: undefined,
      };
      const made = { name: operation, effect: 'change', structural: false } as const;
      context.present({ presentation: await present(context, made, shown) });
    }
    return {
      preview_id: id,
      ...standing,
      operation,
      made_at: new Date(time).toISOString(),
      ...(rows.length > 0 && {
        counts,
        rows: page.map((row) => ({ action: row.action, ...rowJson(row) })),
      }),
    };
  },
});
