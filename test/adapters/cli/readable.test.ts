import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { answerText } from '../../../src/adapters/driving/cli/readable/answer-text.js';
import { NOW, useTenant } from '../../support/harness.js';

const tenant = useTenant();
const screen = { width: 80, zone: 'Europe/Kyiv', language: 'en', now: new Date(NOW) };
const shown = (value, more = {}) => answerText(value, { ...screen, ...more });
const read = async (name, args, more) => shown(await tenant.ok(name, args), more);

test('a list of tasks keeps whole titles, and marks the open tasks that are late', async () => {
  const text = await read('search_tasks', { task_ids: [5, 7, 16] });
  expect(text).toMatch(/^16 {2}Підготувати комерційну пропозицію +\S+ 18:00 ! {2}В роботі$/m);
  expect(text).toMatch(/Choose a hosting provider +\S+ 18:00 +Done$/m);
  expect(text).toContain('No room for assignedTo, project, priority');
  expect(text).not.toMatch(/\(\d+\)|due\s/);
});

test('times are those of the zone, on both sides of a change of the clocks, and a date stays', () => {
  const rows = ['2027-03-14T06:30:00.000Z', '2027-03-14T07:30:00.000Z', '2027-03-14'];
  expect(shown(rows, { zone: 'America/New_York' })).toBe(
    'value\n2027-03-14 01:30\n2027-03-14 03:30\n2027-03-14\n',
  );
});

test('an empty section is one line', async () => {
  expect(await read('my_work', { project: 'Впровадження CRM' })).toContain(
    '\n\nDue today: none\n\n',
  );
});

test('a task is text, with its description, checklist and comments', async () => {
  const text = await read('get_task', { task_id: 1 });
  expect(text).toMatch(/^#1 Launch the new home page\n/);
  expect(text).toContain('\n  Ship the new layout & retire the old one.\n');
  expect(text).toContain('  [x] Redirect old addresses\n  [ ] Check analytics\n');
  expect(text).toMatch(/Anna Miller · \S+ 09:00 · comment 1\n {4}The mock-ups are ready\./);
  expect(await read('get_task', { task_id: 5 })).toMatch(/^deadline +\S+ 18:00, overdue$/m);
});

test('markup becomes text that keeps its lists and links, but a title is never markup', () => {
  const notes = '<p>See <a href="https://example.com/a">this</a></p><ul><li>a &lt; b</li></ul>';
  expect(shown({ id: 1, title: '<b>Bold</b>', notes })).toBe(
    '#1 <b>Bold</b>\n\nNotes\n  See this (https://example.com/a)\n  • a < b\n',
  );
});

test('groups that are namesakes keep their ids, and the group of none has a name', async () => {
  const text = await read('count_tasks', { group_by: 'stage' });
  expect(text.match(/^(Review #\d+|\(none\)|Backlog)/gm).sort()).toEqual([
    '(none)',
    'Backlog',
    'Review #11',
    'Review #4',
  ]);
});

test('a schema has a line for each field, in the language of the reader', async () => {
  expect(await read('describe_entity', { entity_name: 'Deals' }, { language: 'uk' })).toMatch(
    /^ {2}owner +many-to-one → Users +Відповідальний$/m,
  );
});

test('a deleted relation says so, and data that only looks like a relation is shown whole', () => {
  const row = { id: 1, owner: { id: 2, name: 'Іван', deletedAt: NOW }, meta: { id: 7, qty: 3 } };
  expect(shown([row])).toMatch(/Іван \(deleted\) +id: 7, qty: 3/);
});

test('in a pipe nothing is cut or left out', () => {
  const row = Object.fromEntries([...'abcdefghij'].map((key) => [key, key.repeat(300)]));
  const text = shown([{ id: 1, ...row }], { width: undefined });
  for (const value of Object.values(row)) expect(text).toContain(value);
});

test('any answer fits the terminal, and carries no control character onto it', () => {
  const pieces = ['<p>', '&#27;', '\u001B[2J', '\u202E', '\r', '\n', '\t', ' ', 'ї', '漢字', '😀'];
  const text = fc.string({ unit: fc.constantFrom(...pieces, 'word'.repeat(9)), maxLength: 8 });
  const key = fc.oneof(fc.constantFrom('id', 'title', 'text', 'createdAt', 'description'), text);
  const { answer } = fc.letrec((tie) => ({
    row: fc.dictionary(key, tie('value'), { maxKeys: 5 }),
    answer: fc.oneof(tie('row'), fc.array(tie('row'), { maxLength: 3 })),
    value: fc.oneof({ maxDepth: 2 }, text, fc.nat(), fc.constant(null), tie('answer')),
  }));
  fc.assert(
    fc.property(answer, fc.integer({ min: 20, max: 100 }), (value, width) => {
      const lines = shown(value, { width }).split('\n');
      expect(lines.filter((line) => /[\p{Cc}\u202E]/u.test(line))).toEqual([]);
      expect(lines.filter((line) => stringWidth(line) > width)).toEqual([]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
