import confirm from '@inquirer/confirm';
import select from '@inquirer/select';
import type { Person } from '../../../domain/ports/person.js';
import { changeText } from './change-text.js';
import type { Io } from './io.js';
import { printable } from './printable.js';
import { clearProgress } from './progress-bar.js';

export const terminalPrompts = (io: Io): Person => ({
  approve(preview, signal, change) {
    clearProgress(io);
    io.stderr.write(
      `${change ? changeText(change.presentation, io.stderr) : printable(preview)}\n`,
    );
    const message = change?.presentation.language === 'uk' ? 'Застосувати?' : 'Apply?';
    return confirm({ message, default: false }, { input: io.stdin, output: io.stderr, signal });
  },
  choose(question, options, signal) {
    const choices = options.map((name, value) => ({ name: printable(name), value }));
    return select(
      { message: printable(question), choices },
      { input: io.stdin, output: io.stderr, signal },
    );
  },
});
