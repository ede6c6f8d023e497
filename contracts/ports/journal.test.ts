import { describe, expect, test } from '@jest/globals';
import { cpSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JournalFolder } from '../../src/adapters/driven/home-files/journal-folder.js';
import { memoryJournal } from '../../src/adapters/driven/memory/memory-journal.js';
import { JOURNAL_LIMITS } from '../../src/domain/core/journal/journal-format.js';
import { NOW } from '../../test/support/harness.js';
import { jsonLines, useFolders } from '../../test/support/programs.js';

import { ifRedis, useRedis } from './team-stores.js';

const folder = useFolders();
const redis = useRedis();
const header = (id) => ({
  id,
  time: NOW,
  tenant: 'http://127.0.0.1:9',
  operation: 'x',
  target: { entity: 'Deals', id: 1, title: null },
});
const INTENT = { event: 'intent', images: [{ kind: 'remove', entity: 'Deals', ids: [1] }] };

const ENDED = { event: 'ended', steps: 0 };

async function makeChange(journal, id) {
  await journal.begin(header(id));
  await journal.append(id, ENDED);
}

async function idsOf(journal) {
  const ids = [];
  for await (const {
    header: { id },
  } of journal.changes())
    ids.push(id);
  return ids;
}

/** So that the limits count the same bytes in every adapter. */
const UNSEALED = { seal: (text) => text, open: (text) => text };

const STORED = [
  ['folder', (limits) => new JournalFolder(folder(), limits)],
  ...ifRedis([
    'Redis',
    async (journal) => (await redis.open({ journal })).journalOf(crypto.randomUUID(), UNSEALED),
  ]),
];

const intentOf = (size) => ({
  event: 'intent',
  images: [{ kind: 'gap', entity: 'Deals', reason: 'ї'.repeat(size) }],
});

describe.each([['memory', memoryJournal], ...STORED])('the %s journal', (_name, open) => {
  /** Five changes of over 2,000 bytes each, in room for 5,000. */
  async function overfill(journal) {
    for (const id of ['e', 'd', 'c', 'b', 'a']) {
      await makeChange(journal, id);
      await journal.append(id, intentOf(1000));
    }
  }
  const small = () => open({ ...JOURNAL_LIMITS, bytes: 5000 });

  test('gives back what it was told, the newest first, and forgets what newer changes crowd out', async () => {
    const journal = await small();
    await overfill(journal);
    await journal.append('e', INTENT);
    expect(await journal.read('c')).toEqual({
      header: header('c'),
      events: [ENDED, intentOf(1000)],
    });
    expect(await journal.read('e')).toBeUndefined();
    expect(await idsOf(journal)).toEqual(['a', 'b', 'c', 'd']);
  });

  test('keeps a change behind hundreds of small ones', async () => {
    const journal = await open(JOURNAL_LIMITS);
    for (let at = 0; at < 250; at += 1) await makeChange(journal, `c${at}`);
    expect((await journal.read('c0')).events).toEqual([ENDED]);
  });

  test('keeps a change that is larger than its whole room, when the next one begins', async () => {
    const journal = await small();
    await makeChange(journal, 'b');
    await journal.append('b', intentOf(10_000));
    await makeChange(journal, 'a');
    expect(await idsOf(journal)).toEqual(['a', 'b']);
  });

  test('spares a change that is still open', async () => {
    const journal = await small();
    await journal.begin(header('open'));
    await overfill(journal);
    await journal.append('open', INTENT);
    expect(await journal.read('open')).toEqual({
      header: header('open'),
      events: [INTENT],
      isOpen: true,
    });
  });
});

describe.each(STORED)('the stored %s journal', (_name, open) => {
  test('says that a change is damaged, and gives the rest of it', async () => {
    const journal = await open(JOURNAL_LIMITS);
    await journal.begin(header('a'));
    for (const event of [{ event: 'intent' }, ENDED]) await journal.append('a', event);
    expect(await journal.read('a')).toEqual({
      header: header('a'),
      events: [ENDED],
      isDamaged: true,
    });
  });
});

test('a change is not open because an earlier process had the id of this one', async () => {
  const home = folder();
  await new JournalFolder(home).begin(header('a'));
  expect((await new JournalFolder(home).read('a')).isOpen).toBe(true);
  const earlier = Date.now() / 1000 - process.uptime() - 5;
  for (const name of readdirSync(home)) utimesSync(join(home, name), earlier, earlier);
  expect((await new JournalFolder(home).read('a')).isOpen).toBeUndefined();
});

test('a file that is cut at any byte stays readable, and can be added to', async () => {
  const home = folder();
  const journal = new JournalFolder(home);
  await journal.begin(header('a'));
  const path = join(home, readdirSync(home)[0]);
  const start = statSync(path).size;
  await journal.append('a', INTENT);
  const whole = readFileSync(path);
  for (let size = 0; size < whole.length; size += 1) {
    writeFileSync(path, whole.subarray(0, size));
    await journal.append('a', { event: 'failed' });
    expect((await journal.read('a'))?.events).toEqual(
      size < start ? undefined : [{ event: 'failed' }],
    );
  }
});

test.each([1, 2, 3])('a journal of version %i opens whole', async (number) => {
  const [home, stored] = [folder(), `test/stored/journal-v${number}.jsonl`];
  cpSync(stored, join(home, '1800000000000000-0123456789.jsonl'));
  const [{ version, ...first }, ...events] = jsonLines(stored);
  expect(await new JournalFolder(home).read('0123456789')).toEqual({ header: first, events });
});
