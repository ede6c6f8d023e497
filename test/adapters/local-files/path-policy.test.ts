import { expect, test } from '@jest/globals';
import { posix, win32 } from 'node:path';
import { objectionTo } from '../../../src/adapters/driven/local-files/path-policy.js';

const ON_POSIX = { roots: undefined, userHome: '/Users/o', ownHome: '/data/suppa' };
const ON_WINDOWS = { roots: undefined, userHome: 'C:\\Users\\o', ownHome: 'D:\\suppa' };
const judge = (path, roots = undefined) =>
  path.startsWith('/')
    ? objectionTo(path, { ...ON_POSIX, roots }, posix)
    : objectionTo(path, { ...ON_WINDOWS, roots }, win32);

test.each([
  '/Users/o/.ssh/id_rsa',
  '/Users/o/app/.env',
  '/Users/o/library/Keychains/x',
  '/private/etc/passwd',
  '/proc/self/environ',
  '/data/suppa/credentials.json',
  'c:\\WINDOWS\\win.ini',
  'C:\\Users\\o\\appdata\\x',
  'C:\\Program Files (x86)\\x',
  'd:\\SUPPA\\x',
  '\\\\host\\share\\x',
  'C:\\a.txt:hidden',
])('with no roots, %s is refused', (path) => {
  expect(judge(path)).toBeDefined();
});

test.each([
  '/Users/o/Documents/a.b.pdf',
  '/tmp/x',
  '/etcetera/x',
  '/data/suppa2/x',
  'C:\\Users\\o\\Downloads\\x',
  'E:\\Звіти\\x',
])('with no roots, %s is allowed', (path) => {
  expect(judge(path)).toBeUndefined();
});

test.each([
  ['/data/.notes/x', ['/data'], true],
  ['/data2/x', ['/data'], false],
  ['/data/suppa/x', ['/data'], false],
  ['c:\\WORK\\x', ['C:\\work'], true],
  ['D:\\work\\x', ['C:\\work'], false],
])('%s under the roots %j: %s', (path, roots, allowed) => {
  expect(judge(path, roots) === undefined).toBe(allowed);
});
