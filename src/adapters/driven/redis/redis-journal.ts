import { SuppaError } from '../../../domain/base/errors.js';
import {
  eventText,
  headerText,
  isDueForPruning,
  leastBytesOf,
  readChange,
  type JOURNAL_LIMITS,
} from '../../../domain/core/journal/journal-format.js';
import type {
  ChangeHeader,
  Journal,
  JournalEvent,
  StoredChange,
} from '../../../domain/ports/journal.js';
import type { JournalCipher } from '../../../domain/ports/team-store.js';
import type { OpenMarks } from './open-marks.js';
import { digestOf, type RedisLink } from './redis-link.js';

/** Answers how many changes the list had. */
const BEGIN = `
local list, change, mark = unpack(KEYS)
local id, text, lifeMs, leaseMs = unpack(ARGV)
redis.call('SET', change, text, 'PX', lifeMs)
redis.call('SET', mark, '', 'PX', leaseMs)
local changes = redis.call('LPUSH', list, id)
redis.call('PEXPIRE', list, lifeMs)
return changes - 1`;

const PRUNE = `
local list = KEYS[1]
local mostBytes, leastBytes = tonumber(ARGV[1]), tonumber(ARGV[2])
local newerBytes = 0
for _, older in ipairs(redis.call('LRANGE', list, 1, -1)) do
  local size = redis.call('STRLEN', list .. ':change:' .. older)
  local isSurplus = newerBytes >= mostBytes and redis.call('EXISTS', list .. ':open:' .. older) == 0
  if size == 0 or isSurplus then
    redis.call('DEL', list .. ':change:' .. older)
    redis.call('LREM', list, -1, older)
  end
  newerBytes = newerBytes + math.max(size, leastBytes)
end`;

/** Answers 0 if the change is not there. */
const APPEND = `
local list, change, mark = unpack(KEYS)
local text, lifeMs, event = unpack(ARGV)
if redis.call('EXISTS', change) == 0 then return 0 end
redis.call('APPEND', change, text)
redis.call('PEXPIRE', change, lifeMs)
redis.call('PEXPIRE', list, lifeMs)
if event == 'ended' then redis.call('DEL', mark) end
return 1`;

/** Answers 0 if the change has grown since it was read, or is still being written. */
const REPLACE = `
local change, mark = unpack(KEYS)
local length, text = unpack(ARGV)
if redis.call('STRLEN', change) ~= tonumber(length) or redis.call('EXISTS', mark) == 1 then return 0 end
redis.call('SET', change, text, 'PX', math.max(redis.call('PTTL', change), 1))
return 1`;

/** A change's key is its place. False if it had to leave one that is being written. */
export async function rewriteJournals(
  link: RedisLink,
  rewrite: JournalCipher['reseal'],
): Promise<boolean> {
  let isWhole = true;
  for await (const key of link.keys('journal:*:change:*')) {
    const bytes = await link.ask((redis) => redis.getBuffer(key));
    const text = bytes?.toString() ?? '';
    const rewritten = rewrite(text, key);
    if (!bytes || rewritten === text) continue;
    const mark = key.replace(':change:', ':open:');
    isWhole =
      (await link.ask((redis) => redis.eval(REPLACE, 2, key, mark, bytes.length, rewritten))) ===
        1 && isWhole;
  }
  return isWhole;
}

/** A list of one caller's changes, the newest first, and for each a text that only grows. */
export class RedisJournal implements Journal {
  private readonly list: string;
  private readonly lifeMs: number;
  private readonly cipher: JournalCipher;

  constructor(
    private readonly link: RedisLink,
    private readonly marks: OpenMarks,
    { caller, cipher }: { caller: string; cipher: JournalCipher },
    private readonly limits: typeof JOURNAL_LIMITS,
  ) {
    this.cipher = cipher;
    this.list = `journal:${digestOf(caller)}`;
    this.lifeMs = Math.ceil(limits.days * 86_400_000);
  }

  async begin(header: ChangeHeader): Promise<void> {
    const { id } = header;
    const changes = await this.run(BEGIN, id, [
      id,
      this.cipher.seal(headerText(header), this.textOf(id)),
      this.lifeMs,
      this.marks.leaseMs,
    ]);
    if (isDueForPruning(Number(changes)))
      await this.run(PRUNE, id, [this.limits.bytes, leastBytesOf(this.limits)]);
    this.marks.keep(this.markOf(id));
  }

  async append(id: string, event: JournalEvent): Promise<void> {
    const isWriting = this.marks.has(this.markOf(id));
    // First, so that the mark runs out even if Redis does not hear of the end.
    if (event.event === 'ended') this.marks.drop(this.markOf(id));
    const text = this.cipher.seal(eventText(event), this.textOf(id));
    const isKept = (await this.run(APPEND, id, [text, this.lifeMs, event.event])) === 1;
    if (isKept || !isWriting) return;
    throw new SuppaError(
      'invalid_setting',
      `Redis (SUPPA_REDIS_URL) has lost the journal of change ${id}, which cannot be undone now.`,
      'Check what was written before you call again. Redis needs appendonly yes and maxmemory-policy noeviction.',
    );
  }

  async read(id: string): Promise<StoredChange | undefined> {
    const [text, mark] = await this.link.ask((redis) =>
      redis.mget(this.textOf(id), this.markOf(id)),
    );
    const change = readChange(this.cipher.open(text ?? '', this.textOf(id)));
    return change && mark !== null ? { ...change, isOpen: true } : change;
  }

  async *changes(): AsyncGenerator<StoredChange> {
    for (const id of await this.link.ask((redis) => redis.lrange(this.list, 0, -1))) {
      const change = await this.read(id);
      if (change) yield change;
    }
  }

  private run(script: string, id: string, values: (string | number)[]): Promise<unknown> {
    const keys = [this.list, this.textOf(id), this.markOf(id)];
    return this.link.ask((redis) => redis.eval(script, keys.length, ...keys, ...values));
  }

  private textOf(id: string): string {
    return `${this.list}:change:${id}`;
  }

  private markOf(id: string): string {
    return `${this.list}:open:${id}`;
  }
}
