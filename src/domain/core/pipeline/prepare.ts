import { SuppaError } from '../../base/errors.js';
import { noticeOf, type Remark } from '../../base/notices.js';
import { digestOf } from '../../base/text/digest.js';
import { quote } from '../../base/text/quote.js';
import { Calendar } from '../../base/time/calendar.js';
import type { Plan, Write } from '../call/plan.js';
import { ChangeSet } from '../change/change-set.js';
import { madeRowsIn, rehearse } from '../change/rehearse.js';
import { undoOutlook, type UndoOutlook } from '../change/undo-outlook.js';
import { WriteRules } from '../policy/write-rules.js';
import { hasExpired, newStamp, previewIdOf, stampOf, type Stamp } from '../previews/preview-id.js';
import { unchangedUpdates } from '../write/unchanged-updates.js';
import type { Replay } from './replay.js';
import type { TrackedCall, WriteCall } from './write-call.js';

/** A plan that was rehearsed, and that the policy allows. */
export interface Rehearsed {
  plan: Plan;
  change: ChangeSet;
  outlook: UndoOutlook;
  warnings: Remark[];
  /** How many rows it takes into a one-to-many field, or drops from one. */
  moved: number;
  /** Why it cannot be applied, if it is only shown. */
  excess: Remark | undefined;
}

/** The same, with the id that its preview has. */
export interface Prepared extends Rehearsed {
  id: string;
  stamp: Stamp;
  fingerprint: string;
}

type Purpose = { replay?: Replay | undefined; isOnlyShown?: boolean };

export async function rehearsed(
  call: WriteCall | TrackedCall,
  { replay, isOnlyShown }: Purpose = {},
): Promise<Rehearsed> {
  const { context, operation, parts } = call;
  const plan = await call.plan();
  const change = new ChangeSet(context, 'ledger' in call);
  const judge = new WriteRules(parts.settings, call.lists, plan);
  const changesNothing = unchangedUpdates(context);
  const isSkipped = async (write: Write): Promise<boolean> =>
    replay?.hasUpdated(write) === true || changesNothing(write);
  await call.rehearsing(
    (entity, query) => madeRowsIn(change, entity, query),
    () => rehearse(plan.steps(), change, { context, judge, isSkipped }),
  );
  if (!isOnlyShown || !plan.isShownPastLimit) judge.assertFits();
  const warnings = [...(plan.warnings ?? []), ...change.values.warnings];
  const outlook = await undoOutlook(context, operation, plan, change);
  return { plan, change, warnings, outlook, moved: judge.moved, excess: judge.excess };
}

/** Plans as of the stamp's time, so that `tomorrow` is what it was for the preview. */
export async function prepare(
  call: TrackedCall,
  stamp = newStamp(call.parts.clock.now()),
  purpose?: Purpose,
): Promise<Prepared> {
  const { context, options, parts } = call;
  context.calendar = new Calendar(new Date(stamp.time), parts.settings.timeZone);
  const made = await rehearsed(call, purpose);
  const warned = made.warnings.map((warning) => noticeOf(warning, 'en').text);
  const fingerprint = await digestOf(JSON.stringify([made.change.digests, warned]));
  const id = await previewIdOf(stamp, { key: options.token, call: call.digest, fingerprint });
  return { ...made, id, stamp, fingerprint };
}

export function stalePreview(
  { operation }: WriteCall,
  why: string,
  next = `Call ${operation.name} without confirm for a fresh preview.`,
): SuppaError {
  return new SuppaError('stale_preview', `${why} Nothing was written.`, next);
}

export const DIFFERS = 'The records, the arguments, a file or the tenant differ from that preview.';

/** Fails unless the plan, made again, writes what the preview showed. */
export async function prepareAsShown(call: TrackedCall, id: string): Promise<Prepared> {
  const stamp = stampOf(id);
  if (!stamp) throw stalePreview(call, `${quote(id)} is no preview's id.`);
  if (hasExpired(stamp, call.parts.clock.now()))
    throw stalePreview(call, 'That preview is more than a day old.');
  call.context.isPreviewed = true;
  const prepared = await prepare(call, stamp);
  if (prepared.id === id) return prepared;
  throw stalePreview(call, DIFFERS);
}
