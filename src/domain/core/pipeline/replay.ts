import { SuppaError } from '../../base/errors.js';
import type { Row } from '../../ports/records-api.js';
import type { Write } from '../call/plan.js';
import type { StepOutcome, StepWatcher } from '../call/step-watcher.js';
import { writeDigest } from '../change/write-digest.js';
import type { Progress } from '../previews/kept-formats.js';

/** Whichever values a repeat works out for a record, it must not write to it again. */
const keyOf = async (write: Write): Promise<string> =>
  write.kind === 'update' ? `${write.entity} ${write.id}` : writeDigest(write);

/**
 * Remembers the replies to a batch's writes. If the batch is cancelled and repeated, the repeat gets
 * those replies again in place of the tenant's, and so sends only what is left.
 */
export class Replay implements StepWatcher {
  readonly replies: Progress['replies'];
  /** Two requests of an import may be the same, so each key is numbered. */
  private readonly seen = new Map<string, number>();
  private readonly keys = new WeakMap<Write, string>();

  constructor(earlier: Progress['replies'] = {}) {
    this.replies = { ...earlier };
  }

  hasUpdated(write: Write): boolean {
    return write.kind === 'update' && `${write.entity} ${write.id} 0` in this.replies;
  }

  /** What the tenant answered the first time, if the write was sent then. */
  async replyTo(write: Write): Promise<Row[] | undefined> {
    const name = await keyOf(write);
    const count = this.seen.get(name) ?? 0;
    this.seen.set(name, count + 1);
    this.keys.set(write, `${name} ${count}`);
    const reply = this.replies[`${name} ${count}`];
    if (reply === undefined || Array.isArray(reply)) return reply && [...reply];
    throw new SuppaError(reply.code, reply.message, reply.next);
  }

  outcome(write: Write, outcome: StepOutcome): void {
    const key = this.keys.get(write) ?? '';
    // A plan may take its rows apart, as it pairs them with what it sent.
    if ('created' in outcome) this.replies[key] = [...outcome.created];
    else if (outcome.error.code !== 'cancelled') this.replies[key] = outcome.error.toJSON().error;
  }
}
