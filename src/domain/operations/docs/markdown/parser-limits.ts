import { invalidArgument, type SuppaError } from '../../../base/errors.js';
import { MAX_BLOCKS } from '../blocks.js';
import { MAX_CELLS } from '../tables.js';

/** Well past what a page may hold: a list takes two levels for each of the page's. */
export const MOST_LEVELS = 60;
/** A table cell takes three tokens, and a list item five. */
export const MOST_BLOCK_TOKENS = 200_000;
export const MOST_TOKENS_IN_A_PARAGRAPH = 100_000;
const MOST_TOKENS = 600_000;

export const tooDeep = (): SuppaError =>
  invalidArgument('markdown nests far too deeply.', 'Flatten it.');

export const tooManyBlocks = (): SuppaError =>
  invalidArgument(
    `markdown has more than ${MAX_BLOCKS} blocks, or more than ${MAX_CELLS} table cells.`,
    'Split it over several pages.',
  );

export const tooManyMarks = (): SuppaError =>
  invalidArgument(
    'markdown has tens of thousands of marks (*, _, ~, [) or lines in one paragraph.',
    'Split it with empty lines, or put it in a code block.',
  );

/** The work that one text may cause, spent as it is done: it holds up every other call. */
export class Budget {
  private spent = 0;

  spend(tokens: number): void {
    this.spent += tokens;
    if (this.spent <= MOST_TOKENS) return;
    throw invalidArgument(
      'markdown has too many blocks, marks and tags for one write.',
      'Split it over several pages.',
    );
  }
}
