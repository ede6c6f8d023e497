import type { BlockContent, ListItem, Paragraph, PhrasingContent, TableRow } from 'mdast';
import { textAt } from '../../../base/json.js';
import { toLine } from '../../../base/text/html-text.js';
import { writeMarkdown } from '../../../base/text/write-markdown.js';
import { isWebAddress, TEXT_TYPES, titleHtml, URL_PROPERTIES, type Block } from '../blocks.js';
import { cellsOf, tableOf, type Table } from '../tables.js';
import { htmlToInline, rawNode } from './html-to-inline.js';
import { inlineToHtml } from './inline-to-html.js';

const HEADINGS = new Map<string, 1 | 2 | 3>([
  ['head1', 1],
  ['head2', 2],
  ['head3', 3],
]);
const LIST_TYPES = ['bulletList', 'numberedList', 'checkList'];

/** An empty line in the editor. Markdown has no way to say it, so it is neither shown nor removed. */
export function isBlank(block: Block): boolean {
  const isBare = block.children.length === 0 && block.attachments.length === 0;
  return (
    isBare &&
    TEXT_TYPES.includes(block.type) &&
    toLine(titleHtml(block)) === '' &&
    !/<img/i.test(titleHtml(block))
  );
}

function addressOf({ type, properties }: Block): string | undefined {
  const url = textAt(properties, URL_PROPERTIES.get(type) ?? '');
  return url !== undefined && isWebAddress(url) ? url : undefined;
}

/** `[text](url "embed")`, or `[text](block:7 "type")` for a block that only the page can hold. */
function asLink(block: Block): PhrasingContent {
  const url = addressOf(block);
  const files = block.attachments.map(({ id, fileName }) => `, file ${id} ${fileName}`).join('');
  return {
    type: 'link',
    url: url ?? `block:${block.id}`,
    title: url ? block.type : block.type + files,
    children: [{ type: 'text', value: toLine(titleHtml(block)) || block.type }],
  };
}

function tableRows(table: Table): TableRow[] {
  const header = table.headerRow ? [] : [table.columns.map(() => '')];
  return [...header, ...cellsOf(table)].map((row) => ({
    type: 'tableRow',
    children: row.map((html) => ({ type: 'tableCell', children: htmlToInline(html, true) })),
  }));
}

/** A block with no line of text that an id could follow. */
function solidNode(block: Block): BlockContent | undefined {
  if (block.type === 'divider') return { type: 'thematicBreak' };
  if (block.type === 'code')
    return { type: 'code', lang: textAt(block.properties, 'language'), value: titleHtml(block) };
  const table = block.type === 'table' ? tableOf(block) : undefined;
  return table && { type: 'table', children: tableRows(table) };
}

class PageWriter {
  constructor(private readonly withIds: boolean) {}

  flow(blocks: Block[]): BlockContent[] {
    const nodes: BlockContent[] = [];
    for (const block of blocks.filter((one) => !isBlank(one))) {
      const [last, ordered] = [nodes.at(-1), block.type === 'numberedList'];
      if (!LIST_TYPES.includes(block.type)) nodes.push(...this.nodesOf(block));
      else if (last?.type === 'list' && last.ordered === ordered)
        last.children.push(this.item(block));
      else nodes.push({ type: 'list', ordered, spread: false, children: [this.item(block)] });
    }
    return nodes;
  }

  private idOf({ id }: Block, gap = ' '): ReturnType<typeof rawNode>[] {
    return this.withIds ? [rawNode(`${gap}<!-- #${id} -->`)] : [];
  }

  private line(block: Block): Paragraph {
    const isText = TEXT_TYPES.includes(block.type);
    const isEmpty = toLine(titleHtml(block)) === '' && !/<img/i.test(titleHtml(block));
    const inline = !isText
      ? [asLink(block)]
      : isEmpty
        ? [rawNode('&nbsp;')]
        : htmlToInline(titleHtml(block), HEADINGS.has(block.type));
    return { type: 'paragraph', children: [...inline, ...this.idOf(block)] };
  }

  private item(block: Block): ListItem {
    const children = this.flow(block.children);
    return {
      type: 'listItem',
      checked: block.type === 'checkList' ? block.properties.checked === true : null,
      spread: children.some(({ type }) => type !== 'list'),
      children: [this.line(block), ...children],
    };
  }

  private nodesOf(block: Block): BlockContent[] {
    const children = this.flow(block.children);
    if (block.type === 'quote' || block.type === 'callout') {
      const line = this.line(block);
      if (block.type === 'callout') line.children.unshift(rawNode('[!NOTE]\n'));
      return [{ type: 'blockquote', children: [line, ...children] }];
    }
    if (block.type === 'toggle') {
      const summary = inlineToHtml(htmlToInline(titleHtml(block), true));
      return [
        ...this.idOf(block, ''),
        rawNode(`<details><summary>${summary}</summary>`),
        ...children,
        rawNode('</details>'),
      ];
    }
    const nested = children.length > 0 ? [rawNode('<div>'), ...children, rawNode('</div>')] : [];
    const solid = solidNode(block);
    if (solid) return [...this.idOf(block, ''), solid, ...nested];
    const [line, depth] = [this.line(block), HEADINGS.get(block.type)];
    return [depth ? { type: 'heading', depth, children: line.children } : line, ...nested];
  }
}

export function blocksToMarkdown(blocks: Block[], withIds = false): string {
  return writeMarkdown(new PageWriter(withIds).flow(blocks));
}
