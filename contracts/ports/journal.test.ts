import { describe, expect, test } from '@jest/globals';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  JOURNAL_LIMITS,
  JournalFolder,
} from '../../src/adapters/driven/home-files/journal-folder.js';
import { memoryJournal } from '../../src/adapters/driven/memory/memory-journal.js';
import { NOW } from '../../test/support/harness.js';
import { jsonLines, useFolders } from '../../test/support/programs.js';

const folder = useFolders();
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

describe.each([
  ['memory', () => memoryJournal(3)],
  ['folder', () => new JournalFolder(folder(), { ...JOURNAL_LIMITS, changes: 3 })],
])('the %s journal', (_name, make) => {
  test('gives back what it was told, the newest first, and forgets the oldest', async () => {
    const journal = make();
    for (const id of ['d', 'c', 'b', 'a']) await makeChange(journal, id);
    await journal.append('c', INTENT);
    await journal.append('d', INTENT);
    expect(await journal.read('c')).toEqual({ header: header('c'), events: [ENDED, INTENT] });
    expect(await journal.read('d')).toBeUndefined();
    expect(await idsOf(journal)).toEqual(['a', 'b', 'c']);
  });

  test('spares a change that is still open', async () => {
    const journal = make();
    await journal.begin(header('open'));
    for (const id of ['d', 'c', 'b', 'a']) await makeChange(journal, id);
    await journal.append('open', INTENT);
    expect(await journal.read('open')).toEqual({
      header: header('open'),
      events: [INTENT],
      isOpen: true,
    });
  });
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

test('a journal of version 1 opens whole', async () => {
  const home = folder();
  cpSync('test/stored/journal-v1.jsonl', join(home, '1800000000000000-0123456789.jsonl'));
  const [{ version, ...first }, ...events] = jsonLines('test/stored/journal-v1.jsonl');
  expect(await new JournalFolder(home).read('0123456789')).toEqual({ header: first, events });
});
