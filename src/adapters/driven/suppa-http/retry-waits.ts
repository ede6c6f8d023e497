import type { FailedAttempt } from './failures.js';

const FIRST_BACKOFF_MS = 200;

/** A host would give up on the call before a longer wait was over. */
const LONGEST_WAIT_MS = 30_000;

/** What one request of a batch waits in all. Ending the batch would leave its job half done. */
const LONGEST_BATCH_WAIT_MS = 300_000;

/** Decides, for one request, whether and when to send it again. */
export class RetryWaits {
  private retries = 0;
  private waitedMs = 0;

  constructor(private readonly retryCount: number) {}

  /** Nothing, when it is time to give up. */
  next({ error, waitMs: asked }: FailedAttempt, isInBatch: boolean): number | undefined {
    const backoff = FIRST_BACKOFF_MS * 2 ** this.retries * (0.5 + Math.random());
    const waitsItOut = isInBatch && error.code === 'rate_limited';
    const waitMs = waitsItOut
      ? Math.max(asked ?? 0, Math.min(backoff, LONGEST_WAIT_MS))
      : (asked ?? backoff);
    this.retries += 1;
    this.waitedMs += waitMs;
    const mayWait = waitsItOut
      ? this.waitedMs <= LONGEST_BATCH_WAIT_MS
      : this.retries <= this.retryCount && waitMs <= LONGEST_WAIT_MS;
    return mayWait ? waitMs : undefined;
  }
}
