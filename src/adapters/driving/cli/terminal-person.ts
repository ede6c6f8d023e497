import type { Person } from '../../../domain/ports/person.js';
import type { Io } from './io.js';

const prompts = async (io: Io): Promise<Person> =>
  (await import('./terminal-prompts.js')).terminalPrompts(io);

/** Nobody is asked through a pipe: what comes down it is a program's word. */
export function personAtTerminal(io: Io): Person | undefined {
  if (!io.stdin.isTTY || !io.stderr.isTTY) return undefined;
  return {
    approve: async (...question) => (await prompts(io)).approve(...question),
    choose: async (...question) => (await prompts(io)).choose(...question),
  };
}
