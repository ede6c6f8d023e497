import { expect } from '@jest/globals';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

/** Holds a generated file against the repository's copy. `npm run contracts:update` rewrites it. */
export function expectCommitted(path, content) {
  const prettier = ['node_modules/prettier/bin/prettier.cjs', '--stdin-filepath', path];
  const formatted = execFileSync(process.execPath, prettier, { input: content, encoding: 'utf8' });
  if (process.env.UPDATE_CONTRACTS) writeFileSync(path, formatted);
  expect(readFileSync(path, 'utf8')).toBe(formatted);
}
