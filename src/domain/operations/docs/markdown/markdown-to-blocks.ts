import { escapeText } from 'entities';
import type {
  Blockquote,
  ListItem,
  Paragraph,
  PhrasingContent,
  RootContent,
  Table as MarkdownTable,
} from 'mdast';
import { idOf, type JsonObject } from '../../../base/json.js';
import { isHtml } from '../../../base/text/html.js';
import {
  assertFits,
  isWebAddress,
  tableDraft,
  textDraft,
  URL_PROPERTIES,
  type Draft,
} from '../blocks.js';
import { newTable } from '../tables.js';
import { cleanInline, inlineToHtml } from './inline-to-html.js';
import { MarkdownParser } from './parse-markdown.js';

const ALERT = /^\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*/i;
// No pattern looks past the next opening of its own kind, or unclosed ones would cost quadratic time.
const COMMENT = '<!--(?:(?!<!--)[^])*?-->';
const SUMMARY = '<summary[^<>]*>(?:(?!<summary)[^])*?</summary>';
const STRUCTURE = new RegExp(
  `(${COMMENT}|<details[^<>]*>(?:\\s*${SUMMARY})?|${SUMMARY}|<div[^<>]*>|</(?:details|div)>)`,
  'i',
);
const HTML_HEADING = /^<h([1-6])(?:\s[^<>]*)?>((?:(?!<\/h\d).)*)<\/h\1>$/i;

const headingType = (depth: number): string => `head${Math.min(depth, 3)}`;

const isNothing = (node: PhrasingContent): boolean =>
  (node.type === 'text' && node.value.trim() === '') ||
  (node.type === 'html' && node.value.startsWith('<!--'));

const onOneLine = (text: string): string =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .join(' ');

class PageReader {
  private readonly parser = new MarkdownParser();

  read(markdown: string): Draft[] {
    return this.flow(this.parser.parse(markdown));
  }

  /** `<details>` and `<div>` open a level that their closing tags end. */
  private flow(nodes: RootContent[]): Draft[] {
    const top: Draft[] = [];
    const open: Draft[][] = [];
    const level = (): Draft[] => open.at(-1) ?? top;
    // A toggle whose summary may still follow, after an empty line.
    let untitled: Draft | undefined;
    for (const node of nodes) {
      if (node.type !== 'html') level().push(...this.draftsOf(node));
      else {
        for (const [at, part] of node.value.split(STRUCTURE).entries()) {
          if (/^\s*$|^<!--/.test(part)) continue;
          // Splitting puts what stands between the tags at the even places.
          if (at % 2 === 0) level().push(...this.looseText(part));
          else if (/^<\/(details|div)>/i.test(part)) open.pop();
          else if (/^<div>/i.test(part)) open.push(level().at(-1)?.children ?? level());
          // With attributes it is someone's layout, and says nothing of the block before it.
          else if (/^<div/i.test(part)) open.push(level());
          else if (/^<details/i.test(part)) {
            const toggle = textDraft('toggle', this.summary(part));
            level().push(toggle);
            open.push(toggle.children);
            untitled = /<summary/i.test(part) ? undefined : toggle;
          } else if (untitled?.children === level() && /^<summary/i.test(part)) {
            untitled.properties.title = `<p>${this.summary(part)}</p>`;
            untitled = undefined;
          } else level().push(...this.looseText(part));
        }
      }
    }
    return top;
  }

  private summary(html: string): string {
    const inner = /<summary[^>]*>([^]*)<\/summary>/i.exec(html)?.[1] ?? '';
    // `List<Row>` is text here too.
    const tagOrText = (tag: string): string =>
      isHtml(tag.replace('</', '<')) ? tag : escapeText(tag);
    return cleanInline(onOneLine(inner).replace(/<\/?\w+>/g, tagOrText));
  }

  /** Markdown that follows a tag with no empty line between them is still meant as Markdown. */
  private looseText(text: string): Draft[] {
    if (text.trimStart().startsWith('<')) return [this.looseHtml(text)];
    // Indented under its tag, it is no code block.
    const indent = /^[ \t]*(?=\S)/m.exec(text)?.[0] ?? '';
    const source = text.replaceAll(`\n${indent}`, '\n').trimStart();
    return this.read(source);
  }

  /** Any other HTML block is read as a paragraph, in which unknown tags stay text. */
  private looseHtml(html: string): Draft {
    const line = onOneLine(html);
    const [, depth, heading] = HTML_HEADING.exec(line) ?? [];
    const asLine = (heading ?? line)
      .replace(/<\/p>\s*<p(?:\s[^<>]*)?>/gi, '<br>')
      .replace(/<\/?p(?:\s[^<>]*)?>/gi, '');
    const [paragraph] = this.parser.parse(`&nbsp;${asLine}`);
    return textDraft(
      depth ? headingType(Number(depth)) : 'text',
      paragraph?.type === 'paragraph' ? inlineToHtml(paragraph.children) : escapeText(html),
    );
  }

  private draftsOf(node: RootContent): Draft[] {
    switch (node.type) {
      case 'paragraph':
        return [this.linked(node) ?? textDraft('text', inlineToHtml(node.children))];
      case 'heading':
        return [textDraft(headingType(node.depth), inlineToHtml(node.children))];
      case 'thematicBreak':
        return [textDraft('divider', '')];
      case 'code':
        return [textDraft('code', '', { title: node.value, language: node.lang ?? '' })];
      case 'table':
        return [this.table(node)];
      case 'blockquote':
        return [this.quote(node)];
      case 'list':
        return node.children.map((item) => this.item(item, node.ordered === true));
      default:
        return [];
    }
  }

  /** A paragraph that is one picture, or one link that names a type of block. */
  private linked({ children }: Paragraph): Draft | undefined {
    const [node, ...others] = children.filter((child) => !isNothing(child));
    if (others.length > 0 || (node?.type !== 'link' && node?.type !== 'image')) return undefined;
    const label = node.type === 'link' ? inlineToHtml(node.children) : escapeText(node.alt ?? '');
    const standsFor = idOf(/^block:(\d+)$/.exec(node.url)?.[1]);
    if (standsFor !== undefined) return { ...textDraft('text', label), standsFor };
    const type = node.type === 'image' ? 'embed' : (node.title ?? '');
    const property = URL_PROPERTIES.get(type);
    if (property === undefined || !isWebAddress(node.url)) return undefined;
    return textDraft(type, label === type ? '' : label, { [property]: node.url });
  }

  private table({ children }: MarkdownTable): Draft {
    const [header = [], ...body] = children.map((row) =>
      row.children.map((cell) => `<p>${inlineToHtml(cell.children)}</p>`),
    );
    // Markdown cannot leave the header out, so an empty one means none.
    const hasHeader = body.length === 0 || header.some((cell) => cell !== '<p></p>');
    return tableDraft(newTable(hasHeader ? [header, ...body] : body, hasHeader));
  }

  /** The first paragraph is the block's own text, and the rest are its children. */
  private container(type: string, nodes: RootContent[], properties: JsonObject = {}): Draft {
    const [first, ...rest] = nodes;
    const hasLine = first?.type === 'paragraph';
    const draft = textDraft(type, hasLine ? inlineToHtml(first.children) : '', properties);
    return { ...draft, children: this.flow(hasLine ? rest : nodes) };
  }

  private item({ checked, children }: ListItem, ordered: boolean): Draft {
    if (typeof checked === 'boolean') return this.container('checkList', children, { checked });
    return this.container(ordered ? 'numberedList' : 'bulletList', children);
  }

  private quote({ children }: Blockquote): Draft {
    const [first] = children;
    const line = first?.type === 'paragraph' ? first : undefined;
    const opening = line?.children[0];
    if (opening?.type !== 'text' || !ALERT.test(line?.data?.source ?? ''))
      return this.container('quote', children);
    opening.value = opening.value.replace(ALERT, '');
    return this.container('callout', children);
  }
}

export function markdownToBlocks(markdown: string): Draft[] {
  const drafts = new PageReader().read(markdown.replace(/^\uFEFF/, ''));
  assertFits(drafts, 'markdown');
  return drafts;
}
