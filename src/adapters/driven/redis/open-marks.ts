import type { RedisLink } from './redis-link.js';

/** Keeps alive the marks of the changes that this replica is writing. A kill lets them run out. */
export class OpenMarks {
  private readonly keys = new Set<string>();
  private readonly timer: NodeJS.Timeout;

  constructor(
    private readonly link: RedisLink,
    readonly leaseMs: number,
  ) {
    this.timer = setInterval(() => this.renew(), leaseMs / 4).unref();
  }

  keep(key: string): void {
    this.keys.add(key);
  }

  has(key: string): boolean {
    return this.keys.has(key);
  }

  drop(key: string): void {
    this.keys.delete(key);
  }

  close(): void {
    clearInterval(this.timer);
  }

  /** Set anew, since a mark that ran out while Redis was away is still true. */
  private renew(): void {
    for (const key of this.keys)
      this.link.ask((redis) => redis.set(key, '', 'PX', this.leaseMs)).catch(() => undefined);
  }
}
