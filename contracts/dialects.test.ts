import { describe, expect, test } from '@jest/globals';
import { readdirSync, readFileSync } from 'node:fs';
import { ALL_DIALECTS } from '../src/sandbox/dialects.js';
import { EVERYDAY_JOBS, everydayAgent } from '../test/support/everyday-jobs.js';
import { useTenant } from '../test/support/harness.js';

/** The jobs whose requests a dialect answers differently, by a word of their names. */
const AFFECTED = {
  'select-unpaged': ['lists', 'task'],
  'select-lone-row': ['task', 'record', 'doc'],
  'page-cap': ['lists', 'long page', 'import'],
  'limit-refused': ['lists', 'import'],
  'wrapped-lists': ['lists', 'task'],
  'count-key': ['lists'],
  'body-cap': ['long page', 'import'],
  'insert-reordered': ['long page', 'import'],
  'numbers-as-text': ['task', 'record', 'long page', 'import'],
  'html-untyped': ['task'],
  'like-any-case': ['task'],
  'like-no-comments': ['task'],
  'inner-joins': ['lists', 'filter', 'task'],
  'deleted-relations': ['task', 'record', 'doc'],
  'remove-affects-none': ['task', 'record', 'doc'],
  'update-affected': ['task', 'record', 'long page'],
  'update-unchanged-empty': ['task', 'record'],
  'doc-takes-pages': ['doc'],
};

const JOBS = Object.entries(EVERYDAY_JOBS);
const jobWith = (word) => JOBS.find(([name]) => name.includes(word));

// shapes.test.ts runs every job in all the dialects at once.
describe.each([
  [[], JOBS],
  ...Object.entries(AFFECTED).map(([dialect, words]) => [[dialect], words.map(jobWith)]),
])('in the dialects %j', (dialects, jobs) => {
  const tenant = useTenant({ dialects });

  test.each(jobs)('%s', async (_name, job) => job(await everydayAgent(tenant)));
});

test('a dialect that no everyday job meets has a test of its own', () => {
  const tests = readdirSync('test', { recursive: true })
    .filter((path) => path.endsWith('.test.ts') && !path.startsWith('sandbox'))
    .map((path) => readFileSync(`test/${path}`, 'utf8'));
  const untested = ALL_DIALECTS.filter(
    (dialect) => !(dialect in AFFECTED) && !tests.some((text) => text.includes(`'${dialect}'`)),
  );
  expect(untested).toEqual([]);
});
