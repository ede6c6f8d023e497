import type { Clock } from './clock.js';
import type { Journal } from './journal.js';
import type { Locks } from './locks.js';

/** Short texts that every replica sees at once, each kept for a stated time. */
export interface SharedValues {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, seconds: number): Promise<void>;
  /** Sets a key that has no value. Of several callers at once, just one is told true. */
  add(key: string, value: string, seconds: number): Promise<boolean>;
  remove(key: string): Promise<void>;
  /** Removes what has expired, in a store that does not do so by itself. */
  sweep?(): Promise<void>;
}

/** Where previews are kept, with what became of them. */
export interface PreviewStore {
  values: SharedValues;
  locks: Locks;
  clock: Clock;
  /** Parts one person's previews from another's, on a team's server. */
  owner: string;
  /** Whether every process sees it. If not, a preview's id stands by itself. */
  isShared: boolean;
}

/** Counts one more request of `key` in the current minute. */
export type RequestCounter = (key: string) => Promise<{ count: number; msLeft: number }>;

/** Each takes a change's text, or a part of it. `place` binds that to its caller and its id. */
export type JournalCipher = Record<
  'seal' | 'open' | 'reseal',
  (text: string, place: string) => string
>;

/** What a team's server keeps between requests. */
export interface TeamStore {
  values: SharedValues;
  locks: Locks;
  countRequest: RequestCounter;
  /** A journal that no other caller can read. */
  journalOf(caller: string, cipher: JournalCipher): Journal;
  /** Each with the seconds that it has left. The store knows keys only by their digests. */
  everyValue(): AsyncIterable<{ value: string; seconds: number }>;
  /** Replaces the text of every change. False if it had to leave one that is being written. */
  rewriteJournals(rewrite: JournalCipher['reseal']): Promise<boolean>;
  close(): Promise<void>;
}
