import { toSuppaError, unlessRefused } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { Entry, Kept } from '../previews/kept-formats.js';
import { delivered, overtakenBy } from '../previews/reach.js';
import { hasSecretTitle } from '../read/titles.js';
import { sizeOf } from '../trimming/long-values.js';
import { Application, type Resumed } from './application.js';
import type { Prepared } from './prepare.js';
import { entryFor, presentationOf, shownChange } from './show-change.js';
import { stateOfFiles, type TrackedCall } from './write-call.js';

/** A longer answer is not kept, and a repeat is told only that the change was made. */
const MOST_ANSWER_CHARS = 500_000;

/** An answer or an error may quote an encrypted value, such as a title, and that is never kept. */
async function mayHoldSecrets(
  { context }: TrackedCall,
  { plan, change }: Prepared,
): Promise<boolean> {
  const entities = new Set([plan.target.entity, ...change.touched.keys()]);
  const schemas = await Promise.all(
    [...entities].map((name) => unlessRefused(context.schemas.of(name))),
  );
  return (
    change.values.secrets.size > 0 || schemas.some((schema) => schema && hasSecretTitle(schema))
  );
}

/** Saves how a change ended. `others` may change the rest of the ledger. */
export function putEnded(
  { ledger, cancellation, context }: TrackedCall,
  entry: Entry,
  others = (other: Entry): Entry => other,
): Promise<void> {
  if (cancellation.hasCallerLeft && context.shell === 'mcp')
    return ledger.put({ ...entry, isDelivered: false }, others);
  return ledger.put(delivered(entry), (other) => overtakenBy(entry, others(other)));
}

/** The card of an older preview of the same call must not offer the change a second time. */
function usedUpBy(ended: Entry, other: Entry): Entry {
  const { changeId, isPartial, endedAt = 0 } = ended;
  if (other.call !== ended.call || other.state !== 'open' || other.time > endedAt) return other;
  // The journal itself keeps an undo from being made twice.
  if (other.fingerprint !== ended.fingerprint)
    return other.isUndo ? other : { ...other, state: 'replaced' };
  const state = ended.state === 'applied' ? 'applied' : 'failed';
  return delivered({ ...other, state, changeId, isPartial, endedAt });
}

/** The ledger's record of one application, from before its first write to its answer. */
class Attempt {
  private entry: Entry | undefined;
  private keepsWords = false;

  constructor(
    private readonly call: TrackedCall,
    private readonly prepared: Prepared,
    private readonly application: Application,
    /** What the ledger had of this change so far. */
    private readonly earlier: Entry | undefined,
  ) {}

  /** Saved first, so that not even a killed process leaves the preview open. */
  async begin(): Promise<void> {
    const { call, prepared, earlier } = this;
    const changeId = call.context.journal && this.application.recorder.id;
    this.entry = {
      ...(earlier ?? (await entryFor(call, prepared))),
      state: 'writing',
      isDelivered: false,
      changeId,
      reach: this.application.reach,
      files: await stateOfFiles(call),
    };
    this.keepsWords = !(await mayHoldSecrets(call, prepared));
    await call.ledger.put(this.entry);
  }

  /** Never fails, since the writes are over. The entry then stays `writing`, and is not used again. */
  async end(state: Entry['state'], outcome: Kept['outcome']): Promise<void> {
    if (this.entry) await this.save(this.entry, state, outcome).catch(() => undefined);
  }

  private async save(begun: Entry, state: Entry['state'], outcome: Kept['outcome']): Promise<void> {
    const { ledger, context, parts, report } = this.call;
    const { hasEffect, changeId } = this.application.recorder;
    // An undo that wrote nothing has still marked its change, so its repeat would take the next.
    if (!hasEffect && !(begun.isUndo && state === 'applied'))
      return this.earlier ? ledger.put(this.earlier) : ledger.remove(begun.id);
    const kept = this.keepsWords ? outcome : { progress: outcome.progress };
    const size = context.shell === 'mcp' ? await ledger.keep('outcome', begun.id, kept) : 0;
    const endedAt = parts.clock.now().getTime();
    const isPartial = report.complete ? undefined : true;
    const entry = { ...begun, state, changeId, endedAt, isPartial, chars: begun.chars + size };
    await putEnded(this.call, entry, (other) => usedUpBy(entry, other));
  }
}

/** Applies a change, and leaves in the ledger what a second use or a repeat of the call needs. */
export async function applyOnce(
  call: TrackedCall,
  prepared: Prepared,
  earlier: Entry | undefined,
  resumed?: Resumed & { digests: string[] },
): Promise<Json> {
  const { context, operation, report } = call;
  const application = new Application(call, prepared, resumed);
  const attempt = new Attempt(call, prepared, application, earlier);
  // Before the writes, which may delete what it names.
  if (context.present && context.shell === 'mcp' && operation.gate)
    context.present({
      presentation: await presentationOf(call, await shownChange(call, prepared)),
    });
  try {
    // An undo, and a change that is being finished, have an effect even with no write.
    const beginsNow = resumed !== undefined || prepared.plan.undoes !== undefined;
    if (beginsNow) await attempt.begin();
    const value = await application.run(beginsNow ? undefined : () => attempt.begin());
    const answer = { value, notices: report.notices.all, complete: report.complete };
    await attempt.end('applied', sizeOf(answer) > MOST_ANSWER_CHARS ? {} : { answer });
    report.preview = { id: earlier?.id ?? prepared.id, state: 'applied' };
    return value;
  } catch (error) {
    const { recorder, replay } = application;
    const failure = toSuppaError(error).toJSON().error;
    const digests = resumed?.digests ?? prepared.change.digests;
    const progress = { digests, replies: replay?.replies ?? {}, steps: recorder.steps };
    const canFinish = failure.code === 'cancelled' && !recorder.isDoubtful;
    await (canFinish ? attempt.end('stopped', { progress }) : attempt.end('failed', { failure }));
    throw error;
  }
}
