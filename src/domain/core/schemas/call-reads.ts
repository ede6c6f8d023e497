import { hasCode, SuppaError } from '../../base/errors.js';
import type { ExpiringCache } from './schema-cache.js';

export interface Freshness {
  /** Ask the tenant, unless it has been asked since this call began. */
  fresh?: boolean | undefined;
}

/** Gives up the wait, and leaves the work to go on for whoever began it. */
function unlessCancelled<Value>(
  work: Promise<Value>,
  calls: AbortSignal | undefined,
): Promise<Value> {
  // Node warns of more than ten listeners on one signal.
  const signal = calls && AbortSignal.any([calls]);
  return new Promise((resolve, reject) => {
    const cancel = (): void =>
      reject(new SuppaError('cancelled', 'The call was cancelled.', 'Call again when ready.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    void work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', cancel));
  });
}

/** One kind of schema read during one call: the cache first, then another call's read, then the tenant. */
export class CallReads<Value> {
  private readonly fetched = new Map<string, Promise<Value>>();
  private readonly begunBefore: number;

  constructor(
    private readonly cache: ExpiringCache<Value>,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.begunBefore = cache.begun;
  }

  forget(): void {
    this.fetched.clear();
    this.cache.clear();
  }

  async read(key: string, { fresh }: Freshness, fetch: () => Promise<Value>): Promise<Value> {
    const known = this.fetched.get(key) ?? (fresh ? undefined : this.cache.get(key));
    if (known) return known;
    const other = this.cache.reading(key);
    const isFresh = other !== undefined && other.number > this.begunBefore;
    if (!other || (fresh && !isFresh)) return this.load(key, fetch);
    try {
      const value = await unlessCancelled(other.value, this.signal);
      if (isFresh) this.fetched.set(key, other.value);
      return value;
    } catch (error) {
      if (this.signal?.aborted) throw error;
      // The failure was the other call's. After a cancellation, one of those that waited reads for the rest.
      if (hasCode(error, 'cancelled')) return this.read(key, { fresh }, fetch);
      return this.fetched.get(key) ?? this.load(key, fetch);
    }
  }

  private load(key: string, fetch: () => Promise<Value>): Promise<Value> {
    const value = this.cache.load(key, fetch);
    this.fetched.set(key, value);
    return value;
  }
}
