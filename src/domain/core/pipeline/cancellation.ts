/** The caller's signal, which a change that must not stop halfway can cease to follow. */
export class Cancellation {
  readonly signal: AbortSignal | undefined;
  private readonly controller = new AbortController();

  /** `gone` says that the caller's connection has dropped, where that cancels nothing. */
  constructor(
    private readonly callers: AbortSignal | undefined,
    private readonly gone?: AbortSignal,
  ) {
    this.signal = callers && this.controller.signal;
    if (callers?.aborted) this.follow();
    callers?.addEventListener('abort', this.follow);
  }

  /** Whether the caller has stopped listening, so that no answer will reach them. */
  get hasCallerLeft(): boolean {
    return this.callers?.aborted === true || this.gone?.aborted === true;
  }

  ignore(): void {
    this.callers?.removeEventListener('abort', this.follow);
  }

  private readonly follow = (): void => this.controller.abort(this.callers?.reason);
}
