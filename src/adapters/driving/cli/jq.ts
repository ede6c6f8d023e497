import { JqError, loadJq } from 'jq-wasm';
import { invalidArgument, messageOf } from '../../../domain/base/errors.js';
import type { Json } from '../../../domain/base/json.js';
import { clip } from '../../../domain/base/text/quote.js';
import { printable, printableJson } from './printable.js';

const MANUAL = 'The language is described at https://jqlang.org/manual/.';

/** jq's first line, without its own name and the place in an input that the user never saw. */
function causeOf(error: unknown): string {
  const [first = ''] = (error instanceof JqError ? error.stderr : messageOf(error)).split('\n');
  return clip(first.replace(/^jq: error(?: \(at [^)]*\))?:? */, '').replace(/:$/, ''), 300);
}

export type JqPrinter = (value: Json, how: { pretty: boolean; isTerminal: boolean }) => string;

/** Refuses a filter that does not compile. Each result is a line, and a string has no quotes. */
export async function compileJq(typed: string): Promise<JqPrinter> {
  if (typed.trim() === '') throw invalidArgument('--jq is empty.', 'Give a filter, such as .id.');
  const jq = await loadJq();
  // The space keeps a filter such as -length from being read as jq's own flags.
  const run = (json: string): Json[] => jq.json<Json>(json, ` ${typed}`);
  try {
    // With no input, jq compiles the filter and never runs it.
    run('');
  } catch (error) {
    throw invalidArgument(`--jq is no valid filter: ${causeOf(error)}.`, MANUAL);
  }

  return (value, { pretty, isTerminal }) => {
    const lineOf = (result: Json): string => {
      if (typeof result === 'string') return `${isTerminal ? printable(result) : result}\n`;
      const json = JSON.stringify(result, undefined, pretty ? 2 : undefined);
      return `${isTerminal ? printableJson(json) : json}\n`;
    };
    try {
      return run(JSON.stringify(value)).map(lineOf).join('');
    } catch (error) {
      // The WebAssembly build has a fixed heap, and aborts past it.
      if (messageOf(error).startsWith('Aborted('))
        throw invalidArgument(
          '--jq ran out of memory: the built-in jq has 256 MB.',
          'Ask for less with --fields, or pipe the JSON into an installed jq.',
        );
      throw invalidArgument(`--jq failed on the answer: ${causeOf(error)}.`, MANUAL);
    }
  };
}
