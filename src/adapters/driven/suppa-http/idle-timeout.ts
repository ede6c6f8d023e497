import { SuppaError } from '../../../domain/base/errors.js';
import type { Bytes } from '../../../domain/ports/files-api.js';
import { failureOfNetwork, type Attempted, type FailedAttempt } from './failures.js';

export const cancelled = (): SuppaError =>
  new SuppaError('cancelled', 'The call was cancelled.', 'Call again if it is still needed.');

/** Ends an exchange when its call is cancelled, or when nothing has moved for too long. */
export class IdleTimeout {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly abort = (): void => this.controller.abort();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly seconds: number,
    private readonly call: AbortSignal | undefined,
  ) {
    this.timer = setTimeout(this.abort, seconds * 1000);
    if (call?.aborted) this.abort();
    call?.addEventListener('abort', this.abort);
  }

  /** A large file may take any time, as long as it keeps moving. */
  async *renewedBy(bytes: Bytes): Bytes {
    for await (const chunk of bytes) {
      this.timer.refresh();
      yield chunk;
    }
  }

  failure(attempted: Attempted, cause: unknown): FailedAttempt {
    if (!this.signal.aborted) return failureOfNetwork(attempted, cause);
    if (this.call?.aborted) return { error: cancelled(), maybeApplied: true };
    const message = `${attempted.url.host} did not answer within ${this.seconds} seconds.`;
    const error = new SuppaError('timeout', message, 'Ask for less, or raise SUPPA_HTTP_TIMEOUT.');
    return { error, passing: true, maybeApplied: true };
  }

  end(): void {
    clearTimeout(this.timer);
    this.call?.removeEventListener('abort', this.abort);
  }
}
