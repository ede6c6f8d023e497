import QuickLRU from 'quick-lru';
import type { Clock } from '../../ports/clock.js';
import type { EntitySchema, EntitySummary } from '../../ports/schema-api.js';

const MOST_ENTRIES = 500;

/** A read that is under way, which other calls may wait for. */
export interface Reading<Value> {
  /** Its place among all the reads that the cache has begun. */
  number: number;
  value: Promise<Value>;
}

export class ExpiringCache<Value> {
  /** How many reads have begun. */
  begun = 0;
  private readonly readings = new Map<string, Reading<Value>>();
  private readonly entries = new QuickLRU<string, { value: Value; expiresAt: number }>({
    maxSize: MOST_ENTRIES,
  });

  constructor(
    private readonly clock: Clock,
    private readonly ttlSeconds: number,
  ) {}

  get(key: string): Value | undefined {
    const entry = this.entries.get(key);
    return entry && this.clock.now().getTime() < entry.expiresAt ? entry.value : undefined;
  }

  clear(): void {
    this.entries.clear();
    this.readings.clear();
  }

  reading(key: string): Reading<Value> | undefined {
    return this.readings.get(key);
  }

  /** Keeps the value, unless the cache was cleared or a later read began meanwhile. */
  load(key: string, fetch: () => Promise<Value>): Promise<Value> {
    const number = (this.begun += 1);
    const isLatest = (): boolean => this.readings.get(key)?.number === number;
    const value = fetch()
      .then((fetched) => {
        if (isLatest()) this.set(key, fetched);
        return fetched;
      })
      .finally(() => {
        if (isLatest()) this.readings.delete(key);
      });
    this.readings.set(key, { number, value });
    return value;
  }

  private set(key: string, value: Value): void {
    const expiresAt = this.clock.now().getTime() + this.ttlSeconds * 1000;
    this.entries.set(key, { value, expiresAt });
  }
}

/** Outlives calls, so each key holds the tenant and the caller: permissions shape a schema. */
export class SchemaCache {
  readonly lists: ExpiringCache<EntitySummary[]>;
  readonly entities: ExpiringCache<EntitySchema>;
  /** The workflow that most tasks have. */
  readonly workflows: ExpiringCache<number | undefined>;

  constructor(clock: Clock, ttlSeconds: number) {
    this.lists = new ExpiringCache(clock, ttlSeconds);
    this.workflows = new ExpiringCache(clock, ttlSeconds);
    this.entities = new ExpiringCache(clock, ttlSeconds);
  }
}
