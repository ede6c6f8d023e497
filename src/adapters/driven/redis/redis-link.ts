import { createHash } from 'node:crypto';
import { Redis } from 'ioredis';
import { messageOf, SuppaError } from '../../../domain/base/errors.js';
import type { Logger } from '../../../domain/ports/logger.js';
import { redisAddress, type RedisAddress } from './redis-address.js';

/** The number is the version of the layout. */
const KEY_PREFIX = 'suppa-mcp:1:';

/** A part of a key for any text, which also keeps a secret out of a listing of the keys. */
export const digestOf = (text: string): string =>
  createHash('sha256').update(text, 'utf16le').digest('hex');

/** Redis quotes the arguments of a command that it does not know, and AUTH's is the password. */
const reasonOf = (error: unknown): string => messageOf(error).replace(/, with args.*|\.$/s, '');

/** One connection that mends itself. While it is down, commands fail and are never sent later. */
export class RedisLink {
  readonly redis: Redis;
  private readonly address: RedisAddress;
  private readonly name: string;
  private state: 'starting' | 'up' | 'down' | 'closed' = 'starting';
  /** Why the connection failed. A command's own error says only that it did. */
  private fault: string | undefined;

  constructor(
    url: string,
    private readonly logger: Logger,
    timeoutMs: number,
  ) {
    this.address = redisAddress(url);
    this.name = `Redis at ${this.address.host}:${this.address.port} (SUPPA_REDIS_URL)`;
    this.redis = new Redis({
      ...this.address,
      keyPrefix: KEY_PREFIX,
      lazyConnect: true,
      connectTimeout: timeoutMs,
      commandTimeout: timeoutMs,
      disconnectTimeout: 0,
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      autoResendUnfulfilledCommands: false,
      retryStrategy: (tries) => (this.state === 'starting' ? null : Math.min(tries * 50, 1000)),
      // After a failover, the same name leads to the new primary.
      reconnectOnError: ({ message }) => message.startsWith('READONLY'),
    });
    this.redis.on('error', (error) => (this.fault = reasonOf(error)));
    this.redis.on('close', () => this.noteDown());
    this.redis.on('ready', () => this.noteUp());
  }

  async open(): Promise<void> {
    try {
      await this.redis.connect();
      // The client would carry on in database 0 if this one is refused.
      if (this.address.db !== 0) await this.redis.select(this.address.db);
      // A server that takes no writes or no scripts is better found now than at a sign-in.
      await this.redis.eval("return redis.call('SET', KEYS[1], '', 'PX', 1)", 1, 'probe');
    } catch (error) {
      this.redis.disconnect();
      throw new SuppaError(
        'invalid_setting',
        `${this.name} cannot be used: ${this.fault ?? reasonOf(error)}.`,
        'Start Redis or correct SUPPA_REDIS_URL. Without that setting, state is kept in SUPPA_MCP_HOME.',
      );
    }
    this.state = 'up';
    await this.warnOfEviction();
  }

  async ask<Result>(command: (redis: Redis) => Promise<Result>): Promise<Result> {
    try {
      return await command(this.redis);
    } catch (error) {
      const isReady = this.redis.status === 'ready';
      // A peer that has vanished leaves the socket open, and each command would wait in turn.
      if (isReady && messageOf(error) === 'Command timed out') this.redis.disconnect(true);
      throw new SuppaError(
        'unreachable',
        `${this.name} failed: ${isReady ? reasonOf(error) : (this.fault ?? 'the connection is closed')}.`,
        'Call again in a moment. If it lasts, whoever runs this server must look at Redis.',
      );
    }
  }

  /** The keys that fit a pattern, without the prefix. One may come twice. */
  async *keys(pattern: string): AsyncGenerator<string> {
    let cursor = '0';
    do {
      const [next, keys] = await this.ask((redis) =>
        redis.scan(cursor, 'MATCH', KEY_PREFIX + pattern, 'COUNT', 500),
      );
      for (const key of keys) yield key.slice(KEY_PREFIX.length);
      cursor = next;
    } while (cursor !== '0');
  }

  async close(): Promise<void> {
    this.state = 'closed';
    await this.redis.quit().catch(() => this.redis.disconnect());
  }

  /** Every key of ours expires, so that any policy of eviction may drop it. */
  private async warnOfEviction(): Promise<void> {
    const memory = await this.redis.info('memory').catch(() => '');
    if (/^maxmemory:[1-9]/m.test(memory) && !memory.includes('maxmemory_policy:noeviction')) {
      this.logger.log(
        'warn',
        `${this.name} drops keys when it is full, which loses sign-ins, locks and undo. Set its maxmemory-policy to noeviction.`,
      );
    }
  }

  private noteDown(): void {
    if (this.state !== 'up') return;
    this.state = 'down';
    this.logger.log('warn', `${this.name} is away. Calls fail until it is back.`);
  }

  private noteUp(): void {
    this.fault = undefined;
    if (this.state !== 'down') return;
    this.state = 'up';
    this.logger.log('info', `${this.name} is back.`);
  }
}
