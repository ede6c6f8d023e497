import { expect, test } from '@jest/globals';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lastingPath } from '../../src/main/cli/lasting-path.js';
import { useFolders } from '../support/programs.js';
import { writeTree } from '../support/sample-app.js';

const folder = useFolders();

(process.platform === 'win32' ? test.skip : test).each([
  ['Cellar/node@22/22.1.0', 'opt/node@22'],
  ['snap/node/9123', 'snap/node/current'],
])('a program in %s is named by the link %s, if that leads to it', (version, link) => {
  const root = writeTree(folder(), { [`${version}/bin/node`]: '' });
  const resolved = join(root, version, 'bin/node');
  expect(lastingPath(resolved)).toBe(resolved);
  mkdirSync(dirname(join(root, link)), { recursive: true });
  symlinkSync(join(root, version), join(root, link));
  expect(lastingPath(resolved)).toBe(join(root, link, 'bin/node'));
});
