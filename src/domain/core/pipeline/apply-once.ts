import { toSuppaError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { Entry, Kept } from '../previews/kept-formats.js';
import { sizeOf } from '../trimming/long-values.js';
import { Application, type Resumed } from './application.js';
import type { Prepared } from './prepare.js';
import { entryFor, presentationOf, shownChange } from './show-change.js';
import type { TrackedCall } from './write-call.js';

/** A longer answer is not kept, and a repeat is told only that the change was made. */
const MOST_ANSWER_CHARS = 500_000;

function answerToKeep(call: TrackedCall, { change }: Prepared, value: Json): Kept['outcome'] {
  const answer = { value, notices: call.report.notices.all, complete: call.report.complete };
  return change.values.secrets.size > 0 || sizeOf(answer) > MOST_ANSWER_CHARS ? {} : { answer };
}

/** The ledger's record of one application, from before its first write to its answer. */
class Attempt {
  private entry: Entry | undefined;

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
    this.entry = { ...(earlier ?? (await entryFor(call, prepared))), state: 'writing', changeId };
    await call.ledger.put(this.entry);
  }

  /** Never fails, since the writes are over. The entry then stays `writing`, and is not used again. */
  async end(state: Entry['state'], outcome: Kept['outcome']): Promise<void> {
    if (this.entry) await this.save(this.entry, state, outcome).catch(() => undefined);
  }

  private async save(begun: Entry, state: Entry['state'], outcome: Kept['outcome']): Promise<void> {
    const { ledger, context, parts, cancellation } = this.call;
    if (!this.application.recorder.hasEffect)
      return this.earlier ? ledger.put(this.earlier) : ledger.remove(begun.id);
    const size = context.shell === 'mcp' ? await ledger.keep('outcome', begun.id, outcome) : 0;
    const ended = { state, changeId: begun.changeId, endedAt: parts.clock.now().getTime() };
    const entry = { ...begun, ...ended, chars: begun.chars + size };
    // The card of an older preview of the same call must not offer the change a second time.
    await ledger.put({ ...entry, isDelivered: !cancellation.hasCallerLeft }, (other) =>
      other.call === begun.call && other.state === 'open' && other.time <= ended.endedAt
        ? { ...other, ...ended, state: state === 'applied' ? state : 'failed', isDelivered: true }
        : other,
    );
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
    // A change that is being finished has begun, even if it has no write left.
    if (resumed) await attempt.begin();
    const value = await application.run(resumed ? undefined : () => attempt.begin());
    await attempt.end('applied', answerToKeep(call, prepared, value));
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
