import confirm from '@inquirer/confirm';
import expand from '@inquirer/expand';
import select from '@inquirer/select';
import type { Person } from '../../../domain/ports/person.js';
import { changeText } from './change-text.js';
import type { Io } from './io.js';
import { printable } from './printable.js';
import { clearProgress } from './progress-bar.js';

const WORDS = {
  en: { apply: 'Apply?', applyOrShow: 'Apply? Or a to show all', y: 'Yes', n: 'No', a: 'Show all' },
  uk: {
    apply: 'Застосувати?',
    applyOrShow: 'Застосувати? Або a, щоб показати всі',
    y: 'Так',
    n: 'Ні',
    a: 'Показати всі',
  },
};

export const terminalPrompts = (io: Io): Person => ({
  approve(preview, signal, change) {
    clearProgress(io);
    io.stderr.write(
      `${change ? changeText(change.presentation, io.stderr) : printable(preview)}\n`,
    );
    const words = WORDS[change?.presentation.language ?? 'en'];
    const streams = { input: io.stdin, output: io.stderr, signal };
    if (!change?.offersAll) return confirm({ message: words.apply, default: false }, streams);
    const answers = { n: false, y: true, a: 'show all' } as const;
    const choices = (['n', 'y', 'a'] as const).map((key) => ({
      key,
      name: words[key],
      value: answers[key],
    }));
    return expand<boolean | 'show all'>(
      { message: words.applyOrShow, choices, default: 'n' },
      streams,
    );
  },
  choose(question, options, signal) {
    const choices = options.map((name, value) => ({ name: printable(name), value }));
    return select(
      { message: printable(question), choices },
      { input: io.stdin, output: io.stderr, signal },
    );
  },
});
