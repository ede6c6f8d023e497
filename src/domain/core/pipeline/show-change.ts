import { forPerson, noticeOf, type Remark } from '../../base/notices.js';
import type { Presentation } from '../../ports/presentation.js';
import type { DryRun, Preview, Proposal } from '../call/preview.js';
import { countsOf } from '../change/change-set.js';
import { proposalOf, type ShownChange } from '../change/proposal.js';
import { readableRows } from '../change/readable-rows.js';
import { sampleOf } from '../change/sample.js';
import { takenValues } from '../change/taken-values.js';
import { connectionOf, isUndone } from '../journal/change.js';
import { wasUsed, type Entry } from '../previews/kept-formats.js';
import { hasExpired } from '../previews/preview-id.js';
import { markArgumentEchoes } from '../trimming/long-values.js';
import { prepare, type Prepared, type Rehearsed } from './prepare.js';
import { stateOfFiles, type TrackedCall, type WriteCall } from './write-call.js';

/** `rows` are those to show. It takes requests, so it is made only for a change that is shown. */
export async function shownChange(
  { context }: WriteCall,
  { plan, change, outlook, warnings }: Rehearsed,
  rows = sampleOf(change.rows),
): Promise<ShownChange> {
  const { warnings: more = [], ...explanation } = (await plan.explain?.()) ?? {};
  const said = (remark: Remark): string => noticeOf(remark, context.language).text;
  return {
    ...explanation,
    target: plan.target,
    counts: countsOf(change.rows, change.unlisted),
    rows: await readableRows(context, rows, change.rows, plan.target),
    warnings: [...warnings, ...more, ...(await takenValues(context, change.rows))].map(said),
    undo: outlook.warning && said(outlook.warning),
  };
}

/** Loaded on demand: it brings an HTML parser, which an agent's own preview does not need. */
export async function presentationOf(call: WriteCall, shown: ShownChange): Promise<Presentation> {
  return (await import('../presentation/present.js')).present(call.context, call.operation, shown);
}

/** The ledger's entry for a change. The rows of one that has a card are kept, for `get_preview`. */
export async function entryFor(call: TrackedCall, prepared: Prepared): Promise<Entry> {
  const { context, ledger, operation } = call;
  const { id, stamp, plan, change, fingerprint } = prepared;
  const keepsRows = context.journal && (context.isPreviewed || operation.gate);
  const rows = keepsRows && change.rows.map((row) => change.values.withoutSecrets(row));
  return {
    id,
    caller: ledger.caller,
    call: call.digest,
    operation: operation.name,
    entity: plan.target.entity,
    fingerprint,
    connection: await connectionOf(context),
    isUndo: plan.undoes && true,
    time: stamp.time,
    seenBy: context.isPreviewed ? 'person' : undefined,
    state: 'open',
    chars: rows ? await ledger.keep('rows', id, { rows, unlisted: change.unlisted }) : 0,
  };
}

/** Whoever is shown a change again should know that it was made once already. */
async function repeatWarnings(
  call: TrackedCall,
  { change, fingerprint }: Prepared,
): Promise<Remark[]> {
  const entries = await call.ledger.entries();
  const made = entries.find((entry) => entry.call === call.digest && wasUsed(entry));
  const time = made?.endedAt ?? made?.time;
  if (!made || time === undefined || hasExpired({ time }, call.parts.clock.now())) return [];
  if (made.fingerprint !== fingerprint && made.files !== (await stateOfFiles(call))) return [];
  if (change.isEmpty || (await isUndone(call.context, made.changeId))) return [];
  const at = call.context.calendar.clockTime(time);
  const [part, partUk] =
    made.state === 'applied' && !made.isPartial ? ['', ''] : [' in part', ' частково'];
  return [
    forPerson(
      'repeated',
      `The same change was applied${part} at ${at}. This would make it again.`,
      `Таку саму зміну вже${partUk} застосовано о ${at}. Ця дія виконає її ще раз.`,
      { change_id: made.changeId, applied_at: new Date(time).toISOString() },
    ),
  ];
}

/** Plans and keeps a preview, and answers with it. */
export async function answerWithPreview(call: TrackedCall): Promise<Preview | DryRun> {
  const { context, operation, report } = call;
  context.isPreviewed = true;
  const prepared = await prepare(call, undefined, { isOnlyShown: true });
  const { id, change, excess } = prepared;
  const warnings = [...(excess ? [excess] : []), ...prepared.warnings];
  const repeats = prepared.plan.undoes ? [] : await repeatWarnings(call, prepared);
  const shown = await shownChange(call, { ...prepared, warnings: [...warnings, ...repeats] });
  report.preview = { id, state: change.isEmpty ? 'empty' : 'open' };
  context.present?.({ presentation: await presentationOf(call, shown) });
  const entry = await entryFor(call, prepared);
  await call.ledger.put({
    ...entry,
    seenBy: 'caller',
    isDelivered: !call.cancellation.hasCallerLeft,
  });
  const { proposed_changes, current } = proposalOf(shown);
  const proposal: Proposal = {
    target: { tenant: context.tenant.alias, ...shown.target },
    proposed_changes: markArgumentEchoes(proposed_changes, call.args),
    current,
    ...(shown.warnings.length > 0 && { warnings: shown.warnings }),
    ...(shown.undo !== undefined && { undo: shown.undo }),
    ...(change.isEmpty && { nothing_to_do: true }),
    preview_id: id,
  };
  if (operation.gate === 'dry_run') return { dry_run: true, ...proposal };
  context.markIncomplete();
  return { confirmation_required: true, ...proposal };
}
