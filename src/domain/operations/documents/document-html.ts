import MarkdownIt from 'markdown-it';
import { invalidArgument } from '../../base/errors.js';
import { tablesAreWhole } from '../../base/text/light-markdown.js';

/** The parser drops what lies deeper than this. Each level of a list takes two. */
const MOST_LEVELS = 40;

/** Tags and footnotes stay text, and a line break stays one. */
const parser = new MarkdownIt({ breaks: true, maxNesting: MOST_LEVELS }).disable('reference');

// No picture is fetched, so its words and its address stand in for it.
parser.renderer.rules.image = (tokens, at): string =>
  parser.utils.escapeHtml(`${tokens[at]?.content ?? ''} (${tokens[at]?.attrGet('src') ?? ''})`);

/** Without a paragraph here, Word joins two tables, and does not count an item that opens with a list. */
const NEEDS_A_PARAGRAPH = /(?<=<\/table>\n)(?=<table)|(?<=<li>\n)(?=<(?:[ou]l|table)\b)/g;

/** Markdown of which the parser would drop words is refused. */
export function documentHtml(markdown: string): string {
  const tokens = parser.parse(markdown, {});
  if (tokens.some(({ level }) => level >= MOST_LEVELS - 1))
    throw invalidArgument('markdown nests its lists or quotes too deeply.', 'Flatten them.');
  if (!tablesAreWhole(tokens, markdown.split(/\r\n?|\n/)))
    throw invalidArgument(
      'A row of a table in markdown has more cells than its header.',
      'Add a header for each, or write a bar inside a cell as \\|.',
    );
  return parser.renderer
    .render(tokens, parser.options, {})
    .replace(NEEDS_A_PARAGRAPH, '<p>&nbsp;</p>');
}
