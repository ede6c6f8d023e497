import MarkdownIt, { type Env, type StateBlock, type Token } from 'markdown-it';
import {
  Budget,
  MOST_BLOCK_TOKENS,
  MOST_LEVELS,
  MOST_TOKENS_IN_A_PARAGRAPH,
  tooDeep,
  tooManyBlocks,
  tooManyMarks,
} from './parser-limits.js';

/** What starting the parser costs, in tokens. Each stretch between two HTML tags starts it again. */
const START = 20;
/** The search for the end of a link, which makes no token where it fails. */
const BRACKET = 3;

function spend({ budget }: Env, tokens: number): void {
  if (budget instanceof Budget) budget.spend(tokens);
}

class BlockState extends MarkdownIt.StateBlock {
  override push(type: string, tag: string, nesting: Token['nesting']): Token {
    if (this.tokens.length >= MOST_BLOCK_TOKENS) throw tooManyBlocks();
    if (this.level > MOST_LEVELS) throw tooDeep();
    spend(this.env, 1);
    if (type === 'tr_close') this.pushCellsPastHeader();
    return super.push(type, tag, nesting);
  }

  /** The parser drops them, and their words would be lost. */
  private pushCellsPastHeader(): void {
    const at = this.tokens.findLastIndex(({ type }) => type === 'tr_open');
    const line = this.tokens[at]?.map?.[0] ?? 0;
    const cells = this.getLines(line, line + 1, 0, false)
      .trim()
      .replace(/^\||(?<!\\)\|$/g, '')
      .split(/(?<!\\)\|/);
    for (const cell of cells.slice((this.tokens.length - at - 1) / 3)) {
      this.push('td_open', 'td', 1);
      this.push('inline', '', 0).content = cell.replaceAll('\\|', '|').trim();
      this.push('td_close', 'td', -1);
    }
  }
}

class BlockParser extends MarkdownIt.ParserBlock {
  override State = BlockState;

  override tokenize(state: StateBlock, startLine: number, endLine: number): void {
    // Each level of a quote keeps its own record of every line in it.
    if (state.parentType === 'blockquote') spend(state.env, endLine - startLine);
    super.tokenize(state, startLine, endLine);
  }
}

class InlineState extends MarkdownIt.StateInline {
  override push(type: string, tag: string, nesting: Token['nesting']): Token {
    if (this.tokens.length >= MOST_TOKENS_IN_A_PARAGRAPH) throw tooManyMarks();
    return super.push(type, tag, nesting);
  }
}

// At `maxNesting` the parser drops text without a word, so our own limit comes first.
const parser = new MarkdownIt({ html: true, maxNesting: MOST_LEVELS + 10 });
parser.block = new BlockParser();
parser.inline.State = InlineState;
// Inline text is read one block at a time, so that its tokens are never all held at once.
parser.core.ruler.enableOnly(['normalize', 'block']);
// An address stays as it was typed. The sanitiser judges its scheme.
parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (url) => url;

export const unescapeAll: (text: string) => string = parser.utils.unescapeAll;

const [readDefinition] = new MarkdownIt('zero').enable('reference').block.ruler.getRules('');

/** The source of each link definition, by its address. */
class Definitions extends Map<string, string[]> {}

// The parser makes nothing of a definition, so it is recorded here. `[^1]: Survey` is none.
parser.block.ruler.at('reference', (state, start, end, silent) => {
  if (state.src.startsWith('[^', (state.bMarks[start] ?? 0) + (state.tShift[start] ?? 0)))
    return false;
  const { env } = state;
  const known = env.references ?? {};
  env.references = {};
  const isRead = readDefinition?.(state, start, end, silent) ?? false;
  for (const [label, link] of Object.entries(env.references)) {
    known[label] ??= link;
    if (!(env.definitions instanceof Definitions)) continue;
    if (!env.definitions.has(link.href)) env.definitions.set(link.href, []);
    env.definitions.get(link.href)?.push(state.getLines(start, state.line, 0, false));
  }
  env.references = known;
  return isRead;
});

/** The tokens of one text and of the stretches inside its HTML, which share links and a budget. */
export class Tokenizer {
  private readonly definitions = new Definitions();
  private readonly addresses = new Set<unknown>();
  private readonly env: Env = { budget: new Budget(), definitions: this.definitions };

  /** As typed: those whose address no link or picture read so far has. */
  get unusedDefinitions(): string[] {
    return [...this.definitions].flatMap(([url, sources]) =>
      this.addresses.has(url) ? [] : sources,
    );
  }

  blocks(text: string): Token[] {
    spend(this.env, START);
    return parser.parse(text, this.env);
  }

  inline(text: string): Token[] {
    spend(this.env, BRACKET * (text.length - text.replaceAll('[', '').length));
    const tokens: Token[] = [];
    parser.inline.parse(text, parser, this.env, tokens);
    spend(this.env, tokens.length);
    for (const token of tokens) this.addresses.add(token.attrGet('href') ?? token.attrGet('src'));
    return tokens;
  }
}
