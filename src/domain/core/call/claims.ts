import { SuppaError } from '../../base/errors.js';
import type { Locks } from '../../ports/locks.js';

export type Release = () => Promise<void>;

/** An import may take this long, and the host that repeated it has given up by then. */
const LONGEST_WAIT_MINUTES = 10;

/**
 * Lets calls that read and then write the same thing take turns, also across processes. A preview
 * holds nothing, so claims are only noted until the call is known to write.
 *
 * Whoever claims several things takes a job (an import, an undo) before any rows, and rows in one
 * claim, so that no two calls wait for each other.
 */
export class Claims {
  private readonly held = new Map<string, Release | undefined>();
  private isEnforced = false;

  constructor(
    private readonly locks: Locks,
    private readonly origin: string,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Each is held until the call ends, or until the answer is called. */
  async claim(entity: string, keys: (number | string)[]): Promise<Release> {
    const names = [...new Set(keys.map((key) => `${entity.toLowerCase()} ${key}`))].sort();
    const fresh = names.filter((name) => !this.held.has(name));
    for (const name of fresh) this.held.set(name, undefined);
    if (this.isEnforced) await this.acquire(fresh);
    return () => this.release(fresh);
  }

  async enforce(): Promise<void> {
    if (this.isEnforced) return;
    this.isEnforced = true;
    await this.acquire([...this.held.keys()]);
  }

  async release(names = [...this.held.keys()]): Promise<void> {
    const releases = names.flatMap((name) => this.held.get(name) ?? []);
    for (const name of names) this.held.delete(name);
    await Promise.all(releases.map((release) => release()));
  }

  private async acquire(names: string[]): Promise<void> {
    const timeout = AbortSignal.timeout(LONGEST_WAIT_MINUTES * 60_000);
    const until = this.signal ? AbortSignal.any([this.signal, timeout]) : timeout;
    for (const name of names) {
      const release = await this.lock(name, until).catch((error: unknown) => {
        throw until.aborted ? this.gaveUp(name) : error;
      });
      // The call may have failed meanwhile, at something that it did beside waiting.
      if (this.held.has(name)) this.held.set(name, release);
      else await release();
    }
  }

  private lock(name: string, until: AbortSignal): Promise<Release> {
    return new Promise((resolve, reject) => {
      const holding = this.locks.hold(
        `${this.origin} ${name}`,
        () => new Promise<void>((letGo) => resolve(() => (letGo(), holding))),
        until,
      );
      holding.catch(reject);
    });
  }

  private gaveUp(name: string): SuppaError {
    return this.signal?.aborted
      ? new SuppaError(
          'cancelled',
          `Cancelled while another call was working on ${name}.`,
          'Call again when ready.',
        )
      : new SuppaError(
          'conflict',
          `Another call has been working on ${name} for ${LONGEST_WAIT_MINUTES} minutes.`,
          'Call again once it has ended.',
        );
  }
}
