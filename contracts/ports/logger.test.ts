import { describe, expect, test } from '@jest/globals';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { lineLogger } from '../../src/adapters/driven/log/line-logger.js';
import { MemoryLogger } from '../../test/support/memory-logger.js';
import { useFolders } from '../../test/support/programs.js';

const newFolder = useFolders();

function inFile(level) {
  const path = join(newFolder(), 'log');
  return {
    logger: lineLogger(level, path),
    lines: () => (existsSync(path) ? readFileSync(path, 'utf8').trimEnd().split('\n') : []),
  };
}

function inMemory(level) {
  const logger = new MemoryLogger(level);
  return { logger, lines: () => logger.lines };
}

describe.each([
  ['file', inFile],
  ['memory', inMemory],
])('Logger: %s', (_name, make) => {
  test('keeps one entry for each event at or above its level, in order', () => {
    const { logger, lines } = make('info');
    logger.log('debug', 'hidden');
    logger.log('info', 'first\nforged');
    logger.log('error', 'second');
    expect(lines()).toEqual([expect.stringContaining('first'), expect.stringContaining('second')]);
  });

  test('silent keeps nothing', () => {
    const { logger, lines } = make('silent');
    logger.log('error', 'x');
    expect(lines()).toEqual([]);
  });
});
