import confirm from '@inquirer/confirm';
import select from '@inquirer/select';
import { ux } from '@oclif/core';
import type { Person } from '../../../domain/ports/person.js';
import { printable } from './printable.js';
import { clearProgress } from './progress-bar.js';

const COLOURS: Record<string, string> = { '+': 'green', '-': 'red', '!': 'yellow' };

export const terminalPrompts: Person = {
  approve(preview, signal) {
    clearProgress();
    const lines = printable(preview)
      .split('\n')
      .map((line) => ux.colorize(COLOURS[line.charAt(0)], line));
    process.stderr.write(`${lines.join('\n')}\n\n`);
    return confirm({ message: 'Apply?', default: false }, { output: process.stderr, signal });
  },
  choose(question, options, signal) {
    const choices = options.map((name, value) => ({ name: printable(name), value }));
    return select({ message: printable(question), choices }, { output: process.stderr, signal });
  },
};
