import MarkdownIt, { type Token } from 'markdown-it';
import { runsCode } from './link-schemes.js';
import type { Losses } from './losses.js';

/** Without escapes, entities, HTML or indented code, so that `C:\_x` and `<Row>` stay as typed. */
const RULES = ['newline', 'emphasis', 'backticks', 'link', 'fence', 'table'];

/** The parser drops what lies deeper than 20 levels. */
const MOST_LEVELS = 16;
const MARKED = ['strong_open', 'link_open', 'code_inline', 'fence', 'list_item_open', 'table_open'];

const parserOf = (rules: string[]): InstanceType<typeof MarkdownIt> =>
  new MarkdownIt('zero', { breaks: true }).enable(rules);
/** From the richest reading to the plainest. `# of users` and `> 5` are prose, so a heading or a quote counts only beside a surer mark. */
const PARSERS = [['list', 'blockquote'], ['blockquote'], ['list'], []].map((rules) =>
  parserOf([...RULES, 'heading', ...rules]),
);
const RENDERER = parserOf([]);

/** Each opening token's index, with that of its closing one. */
function pairsIn(tokens: Token[]): [number, number][] {
  const open: number[] = [];
  return tokens.flatMap(({ nesting }, at): [number, number][] => {
    if (nesting > 0) open.push(at);
    return nesting < 0 ? [[open.pop() ?? 0, at]] : [];
  });
}

/** A lone `- 5` is a number, and HTML would count `1.`, `5.` as 1, 2. */
function listsAreClear(tokens: Token[]): boolean {
  if (tokens.some(({ level }) => level > MOST_LEVELS)) return false;
  return pairsIn(tokens).every(([from, to]) => {
    const list = tokens[from];
    if (!list?.type.endsWith('list_open')) return true;
    const items = tokens
      .slice(from, to)
      .filter(({ type, level }) => type === 'list_item_open' && level === list.level + 1);
    const counts = items.every(({ info }, at) => Number(info) === Number(items[0]?.info) + at);
    return (items.length > 1 || list.level > 0) && (list.tag === 'ul' || counts);
  });
}

/** Turns back into text the marks of `a*b*c`, `__init__`, `2**3**4`, globs and `rows[0](x)`. */
function unmarkDoubtful(tokens: Token[]): void {
  const textAt = (at: number): string => tokens[at]?.content ?? '';
  for (const [from, to] of pairsIn(tokens)) {
    const [opening, closing] = [tokens[from], tokens[to]];
    if (!opening || !closing || opening.type === 'link_open') continue;
    const isInWord =
      /[\p{L}\p{N}/]$/u.test(textAt(from - 1)) || /^[\p{L}\p{N}]/u.test(textAt(to + 1));
    if (opening.markup === '**' && !isInWord && !textAt(from + 1).startsWith('/')) continue;
    for (const token of [opening, closing]) {
      Object.assign(token, { type: 'text', content: token.markup, nesting: 0 });
    }
  }
}

for (const parser of PARSERS) {
  // Without a scheme it is `rows[0](x)`, and with `C:` or `std::` it is no address either.
  parser.validateLink = (url): boolean => /^[a-z][a-z\d+.-]+:[^:]/i.test(url) && !runsCode(url);
}

/** The parser drops the cells of a row that are past its header's. */
export function tablesAreWhole(tokens: Token[], lines: string[]): boolean {
  const widthOf = (line = ''): number =>
    line.replace(/^[>\s]*\||\|\s*$/g, '').split(/(?<!\\)\|/).length;
  return tokens.every(
    ({ type, map }) =>
      type !== 'table_open' ||
      lines.slice(...(map ?? [])).every((line, _at, [header]) => widthOf(line) <= widthOf(header)),
  );
}

/** The richest reading that changes and drops nothing. */
function blocksOf(text: string): Token[] | undefined {
  const comparesNumber = /^\s*>\s*[=\d]/m.test(text);
  for (const parser of PARSERS.slice(comparesNumber ? 2 : 0)) {
    const blocks = parser.parse(text, {});
    if (listsAreClear(blocks))
      return tablesAreWhole(blocks, text.split(/\r\n|\r|\n/)) ? blocks : undefined;
  }
  return undefined;
}

/** The HTML of a text that is unmistakably Markdown, and nothing for any other. */
export function markdownToHtml(text: string, losses?: Losses): string | undefined {
  const blocks = blocksOf(text);
  if (!blocks) return undefined;
  // Words after a fence's language would be dropped.
  if (blocks.some(({ type, info }) => type === 'fence' && /\s/.test(info.trim()))) return undefined;
  for (const { children } of blocks) unmarkDoubtful(children ?? []);
  const tokens = blocks.flatMap((block) => [block, ...(block.children ?? [])]);
  for (const { type, content } of tokens) {
    if (type !== 'text') continue;
    for (const url of content.match(/(?<=\]\()\S+/g) ?? [])
      if (runsCode(url)) losses?.add('code', url.replace(/\)$/, ''));
  }
  const isMarked = ({ type, markup }: Token): boolean =>
    MARKED.includes(type) || markup.startsWith('##');
  if (!tokens.some(isMarked)) return undefined;
  return RENDERER.renderer.render(blocks, RENDERER.options, {}).replace(/(?<=>)\n/g, '');
}
