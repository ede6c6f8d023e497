import { invalidArgument } from '../../base/errors.js';
import { idsIn, textAt, type Json } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { quote } from '../../base/text/quote.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { acceptedSpecs } from '../call/argument-specs.js';
import { Claims } from '../call/claims.js';
import { connectionOf } from '../journal/change.js';
import type { Entry } from '../previews/kept-formats.js';
import { hasExpired, PREVIEW_LIFE_MS, stampOf } from '../previews/preview-id.js';
import { Application } from './application.js';
import { applyOnce } from './apply-once.js';
import { applyApproved } from './ask-person.js';
import {
  DIFFERS,
  prepare,
  prepareAsShown,
  rehearsed,
  stalePreview,
  type Rehearsed,
} from './prepare.js';
import { answerRepeat, answerUsed, isRepeatOf } from './repeats.js';
import { answerWithPreview } from './show-change.js';
import { tracked, type TrackedCall, type WriteCall } from './write-call.js';

/** An agent may change this many rows that it has neither seen nor named. */
const MOST_UNSEEN_ROWS = 20;

/** After this long, a call with no id has nothing to do with an earlier preview of its arguments. */
const LATEST_MS = 2 * PREVIEW_LIFE_MS;

/** `confirm` and `dry_run` are two words for one thing. */
function wantsToApply({ operation, consent }: WriteCall): boolean {
  if (consent.confirm === true && consent.dry_run === true)
    throw invalidArgument('confirm=true applies, and dry_run=true does not.', 'Give one of them.');
  return operation.gate === undefined || consent.confirm === true || consent.dry_run === false;
}

/** On a terminal, a preview is put to the person at once. */
function asksAtGate({ operation, consent, options }: WriteCall): boolean {
  const isUndecided = (consent.confirm ?? consent.preview_id) === undefined;
  return operation.gate === 'confirm' && isUndecided && !!options.asksAtGate && !!options.person;
}

/** A page counts as one thing, however many blocks it has. */
function unnamedRows({ operation, args }: WriteCall, { plan, change, moved }: Rehearsed): number {
  const lists = acceptedSpecs(operation).filter(
    ({ form, type }) => form === 'list' && type === 'integer',
  );
  const named = new Set([plan.target.id, ...lists.flatMap(({ name }) => idsIn(args[name]))]);
  const unnamed = [...change.touched].flatMap(([entity, ids]) =>
    [...ids].filter((id) => entity !== BLOCKS && (entity !== plan.target.entity || !named.has(id))),
  );
  return unnamed.length + moved;
}

/** Why an agent's word does not apply a change that nobody has seen, if it does not. */
function whyPreviewFirst(call: WriteCall, made: Rehearsed): string | undefined {
  if (call.context.shell !== 'mcp' || call.operation.gate === undefined) return undefined;
  if (made.plan.undoes?.areChosen === false) return 'this connection did not make that change';
  if (made.outlook.destroys) return 'it replaces values that undo could not bring back';
  const rows = unnamedRows(call, made);
  return rows > MOST_UNSEEN_ROWS
    ? `it changes ${rows} rows that the call does not name by id`
    : undefined;
}

function previewInstead(call: TrackedCall, why: string): Promise<Json> {
  const how = 'Show the user this preview, then call again with confirm=true and its preview_id.';
  call.context.note(forAgent('not_applied', `Nothing was written, since ${why}. ${how}`));
  call.context.markIncomplete();
  return answerWithPreview(call);
}

/** Applies a change that is new, or whose preview is still open. */
async function applyFresh(
  call: TrackedCall,
  shownAs: string | undefined,
  open?: Entry,
): Promise<Json> {
  const asks = asksAtGate(call) || call.parts.settings.confirm === 'person';
  // No other call waits while a person thinks.
  if (asks) call.context.isPreviewed = true;
  else await call.claims.enforce();
  const prepared = await (shownAs === undefined
    ? prepare(call, stampOf(call.options.askedAbout ?? ''))
    : prepareAsShown(call, shownAs));
  if (asks && !prepared.change.isEmpty) return applyApproved(call, prepared, open);
  const why = call.context.isPreviewed ? undefined : whyPreviewFirst(call, prepared);
  return why === undefined ? applyOnce(call, prepared, open) : previewInstead(call, why);
}

async function applyById(call: TrackedCall, id: string, entry: Entry | undefined): Promise<Json> {
  if (entry && entry.call !== call.digest)
    throw stalePreview(
      call,
      'The arguments differ from those of that preview.',
      `Repeat that call exactly, adding only confirm and preview_id, or call ${call.operation.name} without confirm for a fresh preview.`,
    );
  if (entry ? entry.state === 'replaced' : call.context.previews.isShared)
    throw stalePreview(call, entry ? DIFFERS : `No preview ${quote(id)} is kept for you here.`);
  if (!entry || entry.state === 'open') return applyFresh(call, id, entry);
  return answerUsed(call, entry);
}

/** An agent that gives no id means the preview that it got last. */
async function applyLatest(call: TrackedCall, latest: Entry | undefined): Promise<Json> {
  const now = call.parts.clock.now();
  if (
    latest?.seenBy !== 'caller' ||
    call.operation.gate === undefined ||
    now.getTime() - latest.time > LATEST_MS
  )
    return applyFresh(call, undefined);
  if (latest.state === 'open')
    return hasExpired(latest, now)
      ? previewInstead(call, 'its preview is more than a day old')
      : applyFresh(call, latest.id, latest);
  const at = call.context.calendar.clockTime(latest.endedAt ?? latest.time);
  const change = latest.changeId === undefined ? '' : `, as change ${latest.changeId}`;
  return previewInstead(
    call,
    `the latest preview of this call was already applied at ${at}${change}`,
  );
}

/** Tells the entries that a call with no id may mean. */
async function meantBy({ context, digest }: TrackedCall): Promise<(entry: Entry) => boolean> {
  const connection = await connectionOf(context);
  return (entry) =>
    context.shell === 'mcp' &&
    entry.call === digest &&
    entry.state !== 'replaced' &&
    (!entry.isUndo || entry.connection === connection);
}

/** Calls with the same arguments take turns, so that each knows what the one before it did. */
async function applyInTurn(call: TrackedCall): Promise<Json> {
  const { context, ledger, parts } = call;
  const id = textAt(call.consent, 'preview_id');
  const isWanted = id === undefined ? await meantBy(call) : (entry: Entry) => entry.id === id;
  const onArrival = (await ledger.entries()).filter(isWanted);
  // Nobody can have read a preview that went out after this call came, or to a caller who had left.
  const isUnseen = (entry: Entry): boolean =>
    id === undefined &&
    entry.state === 'open' &&
    !onArrival.some((known) => known.id === entry.id && known.isDelivered);
  const turn = new Claims(parts.locks, context.tenant.origin, context.signal);
  await turn.enforce();
  await turn.claim('the same call', [call.digest]);
  try {
    const entry = (await ledger.entries()).find((one) => isWanted(one) && !isUnseen(one));
    if (entry && (await isRepeatOf(call, entry, onArrival))) return await answerRepeat(call, entry);
    return await (id === undefined ? applyLatest(call, entry) : applyById(call, id, entry));
  } finally {
    await turn.release();
  }
}

/** Takes a write through the policy and the gate, to a preview or to the tenant. */
export async function passGate(call: WriteCall): Promise<Json> {
  const { context, consent, parts } = call;
  if (!wantsToApply(call) && !asksAtGate(call)) return answerWithPreview(await tracked(call));
  const isProgrammersWord =
    context.shell !== 'mcp' &&
    consent.preview_id === undefined &&
    !asksAtGate(call) &&
    parts.settings.confirm !== 'person';
  if (!isProgrammersWord) return applyInTurn(await tracked(call));
  await call.claims.enforce();
  return new Application(call, await rehearsed(call)).run();
}
