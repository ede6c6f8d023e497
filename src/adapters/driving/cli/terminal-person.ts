import type { Person } from '../../../domain/ports/person.js';

const prompts = async (): Promise<Person> =>
  (await import('./terminal-prompts.js')).terminalPrompts;

/** Nobody is asked through a pipe: what comes down it is a program's word. */
export function personAtTerminal(): Person | undefined {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  return {
    approve: async (...question) => (await prompts()).approve(...question),
    choose: async (...question) => (await prompts()).choose(...question),
  };
}
