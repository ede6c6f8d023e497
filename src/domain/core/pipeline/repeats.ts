import { SuppaError } from '../../base/errors.js';
import { isJsonObject, objectOr, type Json, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { isUndone, UNDO_CLAIM } from '../journal/change.js';
import { wasUsed, type Entry, type Progress } from '../previews/kept-formats.js';
import { stampOf } from '../previews/preview-id.js';
import { delivered } from '../previews/reach.js';
import { applyOnce, putEnded } from './apply-once.js';
import { prepare, stalePreview } from './prepare.js';
import { Replay } from './replay.js';
import { stateOfFiles, type TrackedCall } from './write-call.js';

/** A host that gave up on a call repeats it within minutes. Later, the same call is meant anew. */
const REPEAT_MS = 600_000;

const asChange = ({ changeId }: Entry): string =>
  changeId === undefined ? '' : `, as change ${changeId}`;

/** Whether a call repeats one that was still running when it came, or whose answer reached nobody. */
export async function isRepeatOf(
  call: TrackedCall,
  entry: Entry,
  onArrival: Entry[],
): Promise<boolean> {
  const { context, parts } = call;
  if (context.shell !== 'mcp' || !wasUsed(entry) || entry.call !== call.digest) return false;
  // A stopped change finds out by itself that its file is another now.
  if (entry.state !== 'stopped' && entry.files !== (await stateOfFiles(call))) return false;
  if (!onArrival.some(({ id, state }) => id === entry.id && state === entry.state)) return true;
  const age = parts.clock.now().getTime() - (entry.endedAt ?? entry.time);
  if (entry.isDelivered || (entry.state !== 'writing' && age > REPEAT_MS)) return false;
  return !(await isUndone(context, entry.changeId));
}

function noteRepeat({ context }: TrackedCall, entry: Entry, text: string): void {
  context.note(forAgent('repeated', text, { change_id: entry.changeId }));
}

/** The answer to a second use of a preview. */
export async function answerUsed(call: TrackedCall, entry: Entry): Promise<JsonObject> {
  const { context, report } = call;
  if (entry.state !== 'applied')
    throw new SuppaError(
      'stale_preview',
      `That preview was applied in part${asChange(entry)}. Nothing more was written.`,
      `Call ${call.operation.name} without confirm to see what is left.`,
    );
  const undone = await isUndone(context, entry.changeId);
  const at = context.calendar.clockTime(entry.endedAt ?? entry.time);
  const since = undone ? ', and has been undone since' : '';
  noteRepeat(
    call,
    entry,
    `Nothing was written: it was applied${entry.isPartial ? ' in part' : ''} at ${at}${asChange(entry)}${since}.`,
  );
  report.preview = { id: entry.id, state: 'applied' };
  if (entry.isPartial) context.markIncomplete();
  return {
    already_applied: true,
    change_id: entry.changeId ?? null,
    ...(entry.isPartial && { partly: true }),
    ...(undone && { undone }),
  };
}

/** Goes on with a batch that was cancelled, as the same change. */
async function finish(call: TrackedCall, entry: Entry, progress: Progress): Promise<Json> {
  const { digests, replies, steps } = progress;
  // The journal shows the change as ended, so an undo could start while it is being written.
  await call.claims.enforce();
  await call.claims.claim(...UNDO_CLAIM);
  call.context.isPreviewed = entry.seenBy !== undefined;
  const replay = Object.keys(replies).length > 0 ? new Replay(replies) : undefined;
  const prepared = await prepare(call, stampOf(entry.id), { replay });
  const planned = new Set(digests);
  if (!prepared.change.digests.every((digest) => planned.has(digest))) {
    await call.ledger.put(delivered({ ...entry, state: 'failed', seenBy: 'caller' }));
    throw stalePreview(
      call,
      `The same call was cancelled after it had written a part${asChange(entry)}, and the rest has changed since.`,
    );
  }
  noteRepeat(call, entry, 'The same call was cancelled halfway. This one wrote what was left.');
  return applyOnce(call, prepared, entry, { changeId: entry.changeId, steps, replay, digests });
}

const cutOff = (entry: Entry): SuppaError =>
  new SuppaError(
    'outcome_unknown',
    `The same call was cut off while it wrote${asChange(entry)}. This one wrote nothing.`,
    'Read the records to see what is left to do. The next such call is a new change.',
  );

/** Gives a repeat the outcome of the first call, or finishes that call's change. */
export async function answerRepeat(call: TrackedCall, entry: Entry): Promise<Json> {
  const { context, ledger, report } = call;
  const { answer, failure, progress } = (await ledger.read('outcome', entry.id)) ?? {};
  if (entry.state === 'stopped' && progress) return finish(call, entry, progress);
  const state = entry.state === 'applied' ? entry.state : 'failed';
  await putEnded(call, { ...entry, state });
  if (state === 'failed')
    throw failure ? new SuppaError(failure.code, failure.message, failure.next) : cutOff(entry);
  const used = await answerUsed(call, entry);
  if (!answer) return used;
  answer.notices.forEach(context.note);
  if (!answer.complete) context.markIncomplete();
  if (entry.changeId !== undefined) report.changeId = entry.changeId;
  const isById = call.consent.preview_id !== undefined && isJsonObject(answer.value);
  return isById ? { ...objectOr(answer.value), ...used } : answer.value;
}
