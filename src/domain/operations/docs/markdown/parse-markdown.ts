import type { Token } from 'markdown-it';
import type { BlockContent, ListItem, Paragraph, PhrasingContent, TableRow } from 'mdast';
import { MOST_LEVELS, tooDeep } from './parser-limits.js';
import { Tokenizer, unescapeAll } from './tokens.js';

declare module 'mdast' {
  interface ListItemData {
    /** As typed, in a numbered list. */
    number?: number;
  }
  interface ParagraphData {
    /** As typed, since an escaped sign reads the same as a bare one in the tree. */
    source?: string;
  }
}

const CHECKBOX = /^\[([ xX])\][ \t\n]+(?=[^ \t\n])/;

/** What else stands in angle brackets with a colon, as `<std::string>` or `<host:port>`, is text. */
const ADDRESS = /:\/\/|^(?:mailto|tel|sms):/i;

/** A token with those that stand between it and its closing one. */
type Branch = { token: Token; inside: Branch[] };

function branchesOf(tokens: Token[]): Branch[] {
  const top: Branch[] = [];
  const open: Branch[] = [];
  for (const token of tokens) {
    if (token.nesting < 0) open.pop();
    else {
      const branch = { token, inside: [] };
      (open.at(-1)?.inside ?? top).push(branch);
      if (token.nesting > 0 && open.push(branch) > MOST_LEVELS) throw tooDeep();
    }
  }
  return top;
}

const attribute = (token: Token, name: string): string | undefined =>
  token.attrGet(name)?.toString();

const plainText = ({ type, content, children }: Token): string =>
  type.endsWith('break') ? '\n' : (children?.map(plainText).join('') ?? content);

function inlineNode({ token, inside }: Branch): PhrasingContent {
  switch (token.type) {
    case 'strong_open':
      return { type: 'strong', children: inlineNodes(inside) };
    case 'em_open':
      return { type: 'emphasis', children: inlineNodes(inside) };
    case 's_open':
      return { type: 'delete', children: inlineNodes(inside) };
    case 'link_open': {
      const [url = '', title] = [attribute(token, 'href'), attribute(token, 'title')];
      if (token.markup === 'autolink' && !ADDRESS.test(url))
        return { type: 'text', value: `<${url}>` };
      return { type: 'link', url, title, children: inlineNodes(inside) };
    }
    case 'image':
      return {
        type: 'image',
        url: attribute(token, 'src') ?? '',
        alt: plainText(token),
        title: attribute(token, 'title'),
      };
    case 'code_inline':
      return { type: 'inlineCode', value: token.content };
    case 'html_inline':
      return { type: 'html', value: token.content };
    case 'hardbreak':
      return { type: 'break' };
    default:
      return { type: 'text', value: plainText(token) };
  }
}

function inlineNodes(branches: Branch[]): PhrasingContent[] {
  const nodes: PhrasingContent[] = [];
  for (const node of branches.map(inlineNode)) {
    const last = nodes.at(-1);
    if (node.type === 'text' && last?.type === 'text') last.value += node.value;
    else if (node.type !== 'text' || node.value !== '') nodes.push(node);
  }
  // An array that has grown keeps spare room, which over a whole page is most of the tree's size.
  return nodes.slice();
}

const sourceOf = ({ inside }: Branch): string => inside[0]?.token.content ?? '';
const withoutLastBreak = ({ content }: Token): string => content.replace(/\n$/, '');

/** Reads CommonMark with tables, task lists and strikethrough. Use one for each text. */
export class MarkdownParser {
  private readonly tokenizer = new Tokenizer();

  parse(text: string): BlockContent[] {
    return this.blocks(branchesOf(this.tokenizer.blocks(text)));
  }

  get unusedDefinitions(): string[] {
    return this.tokenizer.unusedDefinitions;
  }

  private inline(source: string): PhrasingContent[] {
    return inlineNodes(branchesOf(this.tokenizer.inline(source)));
  }

  private paragraph(source: string): Paragraph {
    return { type: 'paragraph', children: this.inline(source), data: { source } };
  }

  private blocks(branches: Branch[]): BlockContent[] {
    return branches.flatMap((branch) => this.block(branch) ?? []);
  }

  private block(branch: Branch): BlockContent | undefined {
    const { token, inside } = branch;
    switch (token.type) {
      case 'paragraph_open':
        return this.paragraph(sourceOf(branch));
      case 'heading_open': {
        const depth = ([1, 2, 3, 4, 5] as const).find((level) => token.tag === `h${level}`) ?? 6;
        return { type: 'heading', depth, children: this.inline(sourceOf(branch)) };
      }
      case 'hr':
        return { type: 'thematicBreak' };
      case 'fence':
      case 'code_block': {
        const [lang = '', ...rest] = token.info.trim().split(/[ \t]+/);
        return {
          type: 'code',
          lang: unescapeAll(lang),
          meta: rest.join(' '),
          value: withoutLastBreak(token),
        };
      }
      case 'html_block':
        return { type: 'html', value: withoutLastBreak(token) };
      case 'blockquote_open':
        return { type: 'blockquote', children: this.blocks(inside) };
      case 'bullet_list_open':
        return { type: 'list', ordered: false, children: inside.map((one) => this.item(one)) };
      case 'ordered_list_open': {
        const start = Number(attribute(token, 'start') ?? 1);
        return {
          type: 'list',
          ordered: true,
          start,
          children: inside.map((one) => ({
            ...this.item(one),
            data: { number: Number(one.token.info) },
          })),
        };
      }
      case 'table_open':
        return { type: 'table', children: inside.flatMap((part) => this.rows(part)) };
      default:
        return undefined;
    }
  }

  private item({ inside }: Branch): ListItem {
    const [first, ...rest] = inside;
    const source = first?.token.type === 'paragraph_open' ? sourceOf(first) : '';
    const [box, mark] = CHECKBOX.exec(source) ?? [];
    if (box === undefined) return { type: 'listItem', children: this.blocks(inside) };
    const children = [this.paragraph(source.slice(box.length)), ...this.blocks(rest)];
    return { type: 'listItem', checked: mark !== ' ', children };
  }

  private rows({ inside }: Branch): TableRow[] {
    return inside.map((row) => ({
      type: 'tableRow',
      children: row.inside.map((cell) => ({
        type: 'tableCell',
        children: this.inline(sourceOf(cell)),
      })),
    }));
  }
}
