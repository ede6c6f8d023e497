import { LRUCache } from 'lru-cache';
import type { Clock } from '../../ports/clock.js';
import type { EntitySchema, EntitySummary } from '../../ports/schema-api.js';

const MOST_ENTRIES = 500;

export class ExpiringCache<Value> {
  private readonly entries = new LRUCache<string, { value: Value; expiresAt: number }>({
    max: MOST_ENTRIES,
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
  }

  set(key: string, value: Value): void {
    const expiresAt = this.clock.now().getTime() + this.ttlSeconds * 1000;
    this.entries.set(key, { value, expiresAt });
  }
}

/** Outlives calls, so each key holds the tenant and the caller: permissions shape a schema. */
export class SchemaCache {
  readonly lists: ExpiringCache<EntitySummary[]>;
  readonly entities: ExpiringCache<EntitySchema>;

  constructor(clock: Clock, ttlSeconds: number) {
    this.lists = new ExpiringCache(clock, ttlSeconds);
    this.entities = new ExpiringCache(clock, ttlSeconds);
  }
}
