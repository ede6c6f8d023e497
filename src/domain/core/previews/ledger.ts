import { stringify } from 'safe-stable-stringify';
import { digestOf } from '../../base/text/digest.js';
import type { PreviewStore } from '../../ports/team-store.js';
import type { HistoryContext } from '../call/call-context.js';
import { JOURNAL_LIMITS } from '../journal/journal-format.js';
import { keptText, readKept, type Entry, type Kept } from './kept-formats.js';
import { hasExpired, PREVIEW_LIFE_MS } from './preview-id.js';
import { delivered, overtakenBy } from './reach.js';

/** What became of a preview is known for as long as its change can be undone. Its rows go sooner. */
const ENTRY_MS = JOURNAL_LIMITS.days * 86_400_000;

export const LEDGER_LIMITS = { previews: 500, changes: 200, chars: 20_000_000 };

type Part = 'rows' | 'outcome';

/** The newest entries, each with a size of 0 once there is no more time or room for its parts. */
function pruned(entries: Entry[], now: Date): Entry[] {
  const used = { previews: 0, changes: 0, chars: 0 };
  return entries.flatMap((entry) => {
    const kind = entry.seenBy === 'caller' ? 'previews' : 'changes';
    const isSurplus = (used[kind] += 1) > LEDGER_LIMITS[kind] && entry.state !== 'writing';
    if (isSurplus || now.getTime() - entry.time > ENTRY_MS) return [];
    const hasRoom = (used.chars += entry.chars) <= LEDGER_LIMITS.chars;
    const isRecent = !hasExpired({ time: entry.endedAt ?? entry.time }, now);
    return hasRoom && isRecent ? entry : { ...entry, chars: 0 };
  });
}

/** One caller's previews and latest changes, the newest first, and what is kept of each. */
export class Ledger {
  private constructor(
    private readonly store: PreviewStore,
    private readonly key: string,
    readonly caller: string,
  ) {}

  static async of(context: HistoryContext): Promise<Ledger> {
    const { previews, session, tenant } = context;
    const { account, kind } = await context.identify();
    // Only the tenant checks a token that a request brings, so the account in it proves nothing.
    const key = `previews ${await digestOf(stringify([previews.owner, session.options.token]))}`;
    return new Ledger(previews, key, await digestOf(stringify([tenant.origin, account ?? kind])));
  }

  async entries(): Promise<Entry[]> {
    return (await this.all()).filter(({ caller }) => caller === this.caller);
  }

  async read<Name extends Part>(part: Name, id: string): Promise<Kept[Name] | undefined> {
    const text = await this.store.values.get(`${this.key} ${id} ${part}`);
    return text === undefined ? undefined : readKept(part, text);
  }

  /** Gives the part's size, for its entry. */
  async keep<Name extends Part>(part: Name, id: string, content: Kept[Name]): Promise<number> {
    const text = keptText(content);
    await this.store.values.set(`${this.key} ${id} ${part}`, text, PREVIEW_LIFE_MS / 1000);
    return text.length;
  }

  /** Puts the entry first, in place of any with its id. `others` may change the rest. */
  put(entry: Entry, others = (other: Entry): Entry => other): Promise<void> {
    return this.change((all) => [entry, ...all.filter(({ id }) => id !== entry.id).map(others)]);
  }

  /** For an answer that reached its caller after its call had ended, as that of a job does. */
  deliver(isIt: (entry: Entry) => boolean): Promise<void> {
    return this.change((all) => {
      const entry = all.find((one) => isIt(one) && !one.isDelivered);
      if (!entry) return all;
      return all.map((one) => (one === entry ? delivered(one) : overtakenBy(entry, one)));
    });
  }

  remove(id: string): Promise<void> {
    return this.change((all) => all.filter((entry) => entry.id !== id));
  }

  private async all(): Promise<Entry[]> {
    const text = await this.store.values.get(this.key);
    return text === undefined ? [] : readKept('ledger', text);
  }

  private change(edit: (all: Entry[]) => Entry[]): Promise<void> {
    const { values, locks, clock } = this.store;
    return locks.hold(this.key, async () => {
      const old = await this.all();
      const next = pruned(edit(old), clock.now());
      await values.set(this.key, keptText(next), ENTRY_MS / 1000);
      const kept = new Set(next.flatMap(({ id, chars }) => (chars > 0 ? id : [])));
      for (const { id } of old.filter((entry) => entry.chars > 0 && !kept.has(entry.id)))
        for (const part of ['rows', 'outcome']) await values.remove(`${this.key} ${id} ${part}`);
    });
  }
}
