import { escapeText } from 'entities';
import type {
  Blockquote,
  List,
  ListItem,
  Paragraph,
  PhrasingContent,
  RootContent,
  Table as MarkdownTable,
} from 'mdast';
import { idOf, type JsonObject } from '../../../base/json.js';
import { escapeProse } from '../../../base/text/html.js';
import type { Losses } from '../../../base/text/losses.js';
import {
  assertFits,
  isWebAddress,
  tableDraft,
  textDraft,
  titleHtml,
  URL_PROPERTIES,
  type Draft,
} from '../blocks.js';
import { newTable } from '../tables.js';
import { cleanInline, dropComment, inlineToHtml } from './inline-to-html.js';
import { MarkdownParser } from './parse-markdown.js';

const ALERT = /^\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*/i;
const FRONT_MATTER = /^---[ \t]*\r?\n([\p{L}\w-]+:\s[^]*?)\r?\n---[ \t]*(?:\r?\n|$)/u;
/** Between two dividers, such a line makes the text prose. */
const NO_YAML = /^(?![\s#-]|$|[^:\n]+:)/m;
/** No list starts this high: `2026. A good year` is a sentence. */
const FIRST_YEAR = 1000;
/** Bare words after the name, as in `<details of the plan>`, make it text. */
const TAG_END = '(?:\\s+open)?(?:\\s+[\\w:-]+\\s*=[^<>]*|\\s*)>';
// No pattern looks past the next opening of its own kind, or unclosed ones would cost quadratic time.
const COMMENT = '<!--(?:(?!<!--)[^])*?-->';
const SUMMARY = `<summary${TAG_END}(?:(?!<summary)[^])*?</summary>`;
const STRUCTURE = new RegExp(
  `(${COMMENT}|<details${TAG_END}(?:\\s*${SUMMARY})?|${SUMMARY}|<(?:div|aside)${TAG_END}|</(?:details|div|aside)>)`,
  'i',
);
const HTML_HEADING = new RegExp(`^<h([1-6])${TAG_END}((?:(?!</h\\d).)*)</h\\1>$`, 'i');
const PARAGRAPH_BREAK = new RegExp(`</p>\\s*<p${TAG_END}`, 'gi');
const PARAGRAPH_TAG = new RegExp(`</?p${TAG_END}`, 'gi');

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

/** A callout's first paragraph is its own text. */
function takeFirstLine(callout: Draft): void {
  const [first] = callout.children;
  if (first?.type !== 'text') return;
  callout.properties = first.properties;
  callout.children.splice(0, 1, ...first.children);
}

class PageReader {
  private readonly parser = new MarkdownParser();

  constructor(private readonly losses: Losses | undefined) {}

  page(markdown: string): Draft[] {
    const [matter = '', yaml = ''] = FRONT_MATTER.exec(markdown) ?? [];
    const hasMatter = matter !== '' && !NO_YAML.test(yaml);
    const drafts = this.read(hasMatter ? markdown.slice(matter.length) : markdown);
    for (const source of this.parser.unusedDefinitions) this.losses?.add('definition', source);
    if (!hasMatter) return drafts;
    this.losses?.add('frontMatter', yaml);
    return [
      textDraft('code', '', { title: yaml.replaceAll('\r', ''), language: 'yaml' }),
      ...drafts,
    ];
  }

  private html(nodes: PhrasingContent[]): string {
    return inlineToHtml(nodes, this.losses);
  }

  private read(markdown: string): Draft[] {
    return this.flow(this.parser.parse(markdown));
  }

  /** `<details>`, `<div>` and Notion's `<aside>` open a level that their closing tags end. */
  private flow(nodes: RootContent[]): Draft[] {
    const top: Draft[] = [];
    const open: Draft[][] = [];
    const level = (): Draft[] => open.at(-1) ?? top;
    // A toggle whose summary may still follow, after an empty line.
    let untitled: Draft | undefined;
    const callouts: Draft[] = [];
    for (const node of nodes) {
      if (node.type !== 'html') level().push(...this.draftsOf(node));
      else {
        for (const [at, part] of node.value.split(STRUCTURE).entries()) {
          if (part.trim() === '') continue;
          // Splitting puts what stands between the tags at the even places.
          if (at % 2 === 0) level().push(...this.looseText(part));
          else if (part.startsWith('<!--')) dropComment(part, this.losses);
          else if (/^<\/(details|div|aside)>/i.test(part)) open.pop();
          else if (/^<aside/i.test(part)) {
            const callout = textDraft('callout', '');
            level().push(callout);
            open.push(callout.children);
            callouts.push(callout);
          } else if (/^<div>/i.test(part)) open.push(level().at(-1)?.children ?? level());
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
    callouts.forEach(takeFirstLine);
    return top;
  }

  private summary(html: string): string {
    const inner = /<summary[^>]*>([^]*)<\/summary>/i.exec(html)?.[1] ?? '';
    return cleanInline(escapeProse(onOneLine(inner)), this.losses);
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
    const asLine = (heading ?? line).replace(PARAGRAPH_BREAK, '<br>').replace(PARAGRAPH_TAG, '');
    const [paragraph] = this.parser.parse(`&nbsp;${asLine}`);
    return textDraft(
      depth ? headingType(Number(depth)) : 'text',
      paragraph?.type === 'paragraph' ? this.html(paragraph.children) : escapeText(html),
    );
  }

  private draftsOf(node: RootContent): Draft[] {
    switch (node.type) {
      case 'paragraph':
        return [this.linked(node) ?? textDraft('text', this.html(node.children))];
      case 'heading':
        return [textDraft(headingType(node.depth), this.html(node.children))];
      case 'thematicBreak':
        return [textDraft('divider', '')];
      case 'code':
        if (node.meta) this.losses?.add('fence', node.meta);
        return [textDraft('code', '', { title: node.value, language: node.lang ?? '' })];
      case 'table':
        return [this.table(node)];
      case 'blockquote':
        return [this.quote(node)];
      case 'list':
        return this.list(node);
      default:
        return [];
    }
  }

  /** A paragraph that is one picture, or one link that names a type of block. */
  private linked({ children }: Paragraph): Draft | undefined {
    const [node, ...others] = children.filter((child) => !isNothing(child));
    if (others.length > 0 || (node?.type !== 'link' && node?.type !== 'image')) return undefined;
    const standsFor = idOf(/^block:(\d+)$/.exec(node.url)?.[1]);
    const type = node.type === 'image' ? 'embed' : (node.title ?? '');
    const property = isWebAddress(node.url) ? URL_PROPERTIES.get(type) : undefined;
    if (standsFor === undefined && property === undefined) return undefined;
    for (const child of children) if (child.type === 'html') dropComment(child.value, this.losses);
    if (node.type === 'image' && node.title) this.losses?.add('title', node.title);
    const label = node.type === 'link' ? this.html(node.children) : escapeText(node.alt ?? '');
    if (property !== undefined)
      return textDraft(type, label === type ? '' : label, { [property]: node.url });
    return { ...textDraft('text', label), standsFor };
  }

  private table({ children }: MarkdownTable): Draft {
    const [header = [], ...body] = children.map((row) =>
      row.children.map((cell) => `<p>${this.html(cell.children)}</p>`),
    );
    // Markdown cannot leave the header out, so an empty one means none.
    const hasHeader = body.length === 0 || header.some((cell) => cell !== '<p></p>');
    return tableDraft(newTable(hasHeader ? [header, ...body] : body, hasHeader));
  }

  /** The first paragraph is the block's own text, and the rest are its children. */
  private container(type: string, nodes: RootContent[], properties: JsonObject = {}): Draft {
    const [first, ...rest] = nodes;
    const hasLine = first?.type === 'paragraph';
    const draft = textDraft(type, hasLine ? this.html(first.children) : '', properties);
    return { ...draft, children: this.flow(hasLine ? rest : nodes) };
  }

  private list({ children, ordered, start }: List): Draft[] {
    if (!ordered) return children.map((item) => this.item(item, false));
    if ((start ?? 1) >= FIRST_YEAR) return children.map((item) => this.sentence(item));
    // Writing `1.` before every item asks for them to be counted.
    const isCounted = children.every(({ data }) => data?.number === 1);
    return children.map((item, at) => ({
      ...this.item(item, true),
      number: isCounted ? at + 1 : item.data?.number,
    }));
  }

  private sentence({ children, data }: ListItem): Draft {
    const draft = this.container('text', children);
    const title = titleHtml(draft).replace('<p>', `<p>${data?.number ?? ''}. `);
    return { ...draft, properties: { ...draft.properties, title } };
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
    const kind = ALERT.exec(opening.value)?.[1]?.toUpperCase() ?? 'NOTE';
    opening.value = opening.value.replace(ALERT, kind === 'NOTE' ? '' : ' ');
    if (kind !== 'NOTE') {
      this.losses?.add('alert', `[!${kind}]`);
      const value = `${kind.charAt(0)}${kind.slice(1).toLowerCase()}:`;
      line?.children.unshift({ type: 'strong', children: [{ type: 'text', value }] });
    }
    return this.container('callout', children);
  }
}

export function markdownToBlocks(markdown: string, losses?: Losses): Draft[] {
  const drafts = new PageReader(losses).page(markdown.replace(/^\uFEFF/, ''));
  assertFits(drafts, 'markdown');
  return drafts;
}
