import { invalidArgument } from '../../../base/errors.js';

const FENCED_CODE = /^(`{3,}(?=[^`\n]*$)|~{3,}).*\n[^]*?(?:^ {0,3}\1|$(?![^]))/gm;
const ABSURDLY_DEEP = /^(?: *(?:>|[-*+] |\d+[.)] )){60}/m;
const PARAGRAPH_END = /\n(?=[ \t\r]*\n| *(?:[-*+] |1[.)] |#+ |\|))/;
const MARK = /[*~[]|\b_|_\b/g;

/** About 2,000 marks in one paragraph, or 20 in each of 10,000. */
const MOST_WORK = 5_000_000;

/** The parser's work grows faster than its input, and it would hold up every other call. */
export function assertParsable(markdown: string): void {
  const prose = markdown.replace(FENCED_CODE, '');
  if (ABSURDLY_DEEP.test(prose))
    throw invalidArgument('markdown nests far too deeply.', 'Flatten it.');
  const work = prose
    .split(PARAGRAPH_END)
    .reduce((sum, paragraph) => sum + (paragraph.match(MARK)?.length ?? 0) ** 2, 0);
  if (work > MOST_WORK) {
    throw invalidArgument(
      'markdown has thousands of marks (*, _, ~, [) in one paragraph.',
      'Split it with empty lines, or put it in a code block.',
    );
  }
}
